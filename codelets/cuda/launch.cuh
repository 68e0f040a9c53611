// What the runtime needs to launch a kernel of this file, and to replay that launch in a graph.
#pragma once

#include <asterism/codelets/cuda/queue.hpp>

namespace asterism::detail::cuda {

// A kernel's address means something only to the CUDA runtime that this file is linked with, but its handle to any.
template <class... Parameters>
cudaKernel_t handle_of(const Queue& queue, void (*kernel)(Parameters...)) {
  cudaKernel_t handle = nullptr;
  queue.check(cudaGetKernel(&handle, reinterpret_cast<const void*>(kernel)));
  return handle;
}

// The runtime compares launches byte by byte. Where padding cannot be cleared, it only makes needless updates.
template <class T>
void clear_padding([[maybe_unused]] T& parameter) {
#if !defined(__CUDA_ARCH__) && __has_builtin(__builtin_clear_padding)
  __builtin_clear_padding(&parameter);
#endif
}

} // namespace asterism::detail::cuda
