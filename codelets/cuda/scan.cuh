// CUB's scan, in one pass. It also calls the operator on padding and drops the result, so it is for built-in operators
// only. `out` may be the input. `carry`, in host memory, is the fold of all that comes before `first`, or null when
// nothing does. An exclusive scan always has one.
#pragma once

#include <asterism/codelets/cuda/queue.hpp>

#include <cub/device/device_scan.cuh>

namespace asterism::detail::cuda {

// Our own kernels take as long on fewer, and can be part of a graph.
inline constexpr std::size_t least_elements_for_cub = std::size_t{1} << 18;

template <class T, class Operator>
void scan_with_cub(const Queue& queue, T* out, const T* in, const Operator& op, const T* carry, bool exclusive,
                   std::size_t first, std::size_t last) {
  const std::size_t count = last - first;
  std::size_t bytes = 0;
  const auto call = [&](void* scratch) {
    if (exclusive)
      return cub::DeviceScan::ExclusiveScan(scratch, bytes, in + first, out + first, op, *carry, count, queue.stream());
    if (carry)
      return cub::DeviceScan::InclusiveScanInit(scratch, bytes, in + first, out + first, op, *carry, count,
                                                queue.stream());
    return cub::DeviceScan::InclusiveScan(scratch, bytes, in + first, out + first, op, count, queue.stream());
  };
  cudaError_t status = call(nullptr);
  if (status == cudaSuccess) status = call(queue.scratch(bytes));
  queue.check(status);
}

} // namespace asterism::detail::cuda
