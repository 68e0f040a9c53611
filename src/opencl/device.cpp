#include "src/opencl/device.hpp"

#include "src/opencl/backend.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <array>
#include <functional>

namespace asterism::detail::opencl {
namespace {

DeviceFacts facts_of(const ClDevice& device) {
  return {device.is_cpu(), device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
          device.info<std::array<char, 1024>>(CL_DEVICE_NAME).data()};
}

// OpenCL calls it an error when there are none.
template <class Id>
std::vector<Id> listed(const auto& list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> all(count);
  check(list(count, all.data(), nullptr), "listing devices");
  return all;
}

} // namespace

void check(cl_int status, const char* doing) {
  if (status != CL_SUCCESS)
    throw Error(std::string("OpenCL failed while ") + doing + ": " + starpu_opencl_error_string(status));
}

ClDevice::ClDevice(int worker) {
  const int number = starpu_worker_get_devid(worker);
  starpu_opencl_get_device(number, &id);
  starpu_opencl_get_context(number, &context);
  starpu_opencl_get_queue(number, &queue);
}

bool ClDevice::is_cpu() const { return (info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0; }

std::string ClDevice::identity() const {
  std::string identity;
  for (const cl_device_info name :
       std::array<cl_device_info, 4>{CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
    identity.append(info<std::array<char, 1024>>(name).data()).push_back('\n');
  return identity;
}

bool is_built() { return true; }

DeviceFacts facts_of_worker(int worker) { return facts_of(ClDevice(worker)); }

std::vector<DeviceFacts> other_devices(std::span<const int> workers) {
  std::vector<DeviceFacts> others;
  for (cl_platform_id platform : listed<cl_platform_id>(clGetPlatformIDs))
    for (cl_device_id device : listed<cl_device_id>(std::bind_front(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)))
      if (std::ranges::none_of(workers, [&](int worker) { return ClDevice(worker).id == device; }))
        others.push_back(facts_of(ClDevice(device)));
  return others;
}

std::vector<std::string> gpu_identities() {
  // Ranks may each see another GPU of one make. A driver answers at least one of these: Khronos's UUID and PCI address,
  // and AMD's topology.
  constexpr std::array<cl_device_info, 3> addresses{0x106A, 0x410F, 0x4037};
  constexpr cl_device_type types = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
  std::vector<std::string> identities;
  for (cl_platform_id platform : listed<cl_platform_id>(clGetPlatformIDs))
    for (cl_device_id device : listed<cl_device_id>(std::bind_front(clGetDeviceIDs, platform, types))) {
      std::string& identity = identities.emplace_back(ClDevice(device).identity());
      for (const cl_device_info address : addresses) {
        std::array<char, 32> answer{};
        clGetDeviceInfo(device, address, answer.size(), answer.data(), nullptr);
        identity.append(answer.data(), answer.size());
      }
    }
  return identities;
}

} // namespace asterism::detail::opencl
