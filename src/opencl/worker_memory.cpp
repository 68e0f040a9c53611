#include "src/opencl/worker_memory.hpp"

namespace asterism::detail::opencl {
namespace {

using Buffer = std::shared_ptr<std::remove_pointer_t<cl_mem>>;

Buffer make_buffer(const ClDevice& device, cl_mem_flags flags, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(device.context, flags, bytes, nullptr, &status);
  check(status, "allocating scratch memory");
  return {buffer, clReleaseMemObject};
}

// Mapping such a buffer is OpenCL's way to pinned memory.
std::shared_ptr<void> make_pinned(const ClDevice& device, std::size_t bytes) {
  const Buffer buffer = make_buffer(device, CL_MEM_ALLOC_HOST_PTR, bytes);
  cl_int status = CL_SUCCESS;
  void* const memory = clEnqueueMapBuffer(device.queue, buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                          nullptr, nullptr, &status);
  check(status, "pinning memory");
  return {memory, [buffer](void* /*unmapped_with_the_buffer*/) {}};
}

} // namespace

cl_mem worker_scratch(const ClDevice& device, std::size_t bytes) {
  static thread_local Buffer scratch;
  static thread_local std::size_t capacity = 0;
  if (bytes > capacity) {
    scratch = make_buffer(device, CL_MEM_READ_WRITE, bytes);
    capacity = bytes;
  }
  return scratch.get();
}

BorrowedTotal worker_total() {
  static thread_local TotalPool pool;
  return pool.borrow([](std::size_t bytes) { return make_pinned(ClDevice(starpu_worker_get_id()), bytes); });
}

} // namespace asterism::detail::opencl
