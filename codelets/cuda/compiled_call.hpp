// The kernels that nvcc has compiled for a call, and their parameter. Plain C++, so that the runtime can launch them.
#pragma once

#include <asterism/codelets/common/kernel_shape.hpp>
#include <asterism/codelets/cuda/queue.hpp>

namespace asterism::detail::cuda {

struct CompiledCall {
  gpu::KernelShape shape;
  CUkern_st* (*kernel)(const Queue& queue, gpu::KernelName name);
  std::size_t carry_words;
  ParameterBytes data;
};

} // namespace asterism::detail::cuda
