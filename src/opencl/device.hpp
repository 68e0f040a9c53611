// One OpenCL device, as StarPU has set it up.
#pragma once

#include "src/memory/location.hpp"

#include <asterism/detail/call.hpp>

#include <starpu.h>

#include <string>

namespace asterism::detail::opencl {

// Throws unless the status is success.
void check(cl_int status, const char* doing);

inline OpenClMemory memory_of(const Location& location) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps a buffer as an integer
  return {reinterpret_cast<cl_mem>(location.slab), static_cast<std::size_t>(location.offset)};
}

struct ClDevice {
  explicit ClDevice(int worker);
  // Only for asking about it.
  explicit ClDevice(cl_device_id device) : id(device) {}

  template <class T>
  [[nodiscard]] T info(cl_device_info name) const {
    T value{};
    check(clGetDeviceInfo(id, name, sizeof value, &value, nullptr), "asking about a device");
    return value;
  }

  [[nodiscard]] bool is_cpu() const;
  // Everything that decides whether a built program fits it.
  [[nodiscard]] std::string identity() const;

  cl_device_id id = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

} // namespace asterism::detail::opencl
