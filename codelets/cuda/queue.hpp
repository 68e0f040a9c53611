// What a CUDA kernel's launcher is given. Plain C++, so that the runtime can fill it in.
#pragma once

#include <asterism/codelets/common/gpu_tuning.hpp>

#include <cstddef>

struct CUstream_st;

namespace asterism::detail::cuda {

struct Queue {
  CUstream_st* stream;
  // Device memory that is the caller's until its kernels end. A second request replaces the first.
  void* (*scratch)(std::size_t bytes);
  // Throws unless the CUDA status is success.
  void (*check)(int status);
  gpu::Variant variant;
};

} // namespace asterism::detail::cuda
