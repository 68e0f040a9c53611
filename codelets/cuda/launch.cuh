// Every kernel is launched through the Queue, so that the runtime can replay a batch of them as a graph.
#pragma once

#include <asterism/codelets/cuda/queue.hpp>

#include <array>
#include <type_traits>

// The runtime compares launches byte by byte. Where padding cannot be cleared, it only makes needless updates.
#if !defined(__CUDA_ARCH__) && __has_builtin(__builtin_clear_padding)
#define ASTERISM_CLEAR_PADDING(variable) __builtin_clear_padding(&variable)
#else
#define ASTERISM_CLEAR_PADDING(variable) static_cast<void>(variable)
#endif

namespace asterism::detail::cuda {

// A kernel's address means something only to the CUDA runtime that this file is linked with, but its handle to any.
template <class... Parameters>
cudaKernel_t handle_of(const Queue& queue, void (*kernel)(Parameters...)) {
  // Few kernels have the same parameters, so the latest is nearly always the one.
  static thread_local const void* latest = nullptr;
  static thread_local cudaKernel_t handle = nullptr;
  if (const auto* const address = reinterpret_cast<const void*>(kernel); address != latest) {
    latest = nullptr;
    queue.check(cudaGetKernel(&handle, address));
    latest = address;
  }
  return handle;
}

template <class... Parameters>
void launch(const Queue& queue, void (*kernel)(Parameters...), SharedMemory shared, dim3 blocks, dim3 threads,
            std::type_identity_t<Parameters>... parameters) {
  (ASTERISM_CLEAR_PADDING(parameters), ...);
  const std::array<ParameterBytes, sizeof...(Parameters)> bytes{ParameterBytes{&parameters, sizeof(Parameters)}...};
  queue.submit({handle_of(queue, kernel), {blocks.x, blocks.y, blocks.z}, {threads.x, threads.y, threads.z}, shared},
               bytes);
}

template <class... Parameters>
void launch(const Queue& queue, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
            const std::type_identity_t<Parameters>&... parameters) {
  cuda::launch(queue, kernel, SharedMemory{}, blocks, threads, parameters...);
}

} // namespace asterism::detail::cuda

#undef ASTERISM_CLEAR_PADDING
