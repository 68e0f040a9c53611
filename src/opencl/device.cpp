#include "src/opencl/device.hpp"

#include "src/opencl/backend.hpp"

#include <asterism/error.hpp>

#include <array>

namespace asterism::detail::opencl {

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

DeviceFacts facts_of_worker(int worker) {
  const ClDevice device(worker);
  return {device.is_cpu(), device.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
          device.info<std::array<char, 1024>>(CL_DEVICE_NAME).data()};
}

} // namespace asterism::detail::opencl
