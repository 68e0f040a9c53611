// Memory that an OpenCL worker keeps between tasks, and frees when its thread ends.
#pragma once

#include "src/memory/total_pool.hpp"
#include "src/opencl/device.hpp"

namespace asterism::detail::opencl {

// The worker's tasks run in order, so they can all use the same buffer.
cl_mem worker_scratch(const ClDevice& device, std::size_t bytes);

// Pinned, so that reading a total into it does not block.
BorrowedTotal worker_total();

} // namespace asterism::detail::opencl
