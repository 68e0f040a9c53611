// What a CUDA kernel's launcher is given. Plain C++, so that the runtime can fill it in.
#pragma once

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/codelets/cuda/launch_config.hpp>

#include <cstddef>
#include <span>

struct CUstream_st;

namespace asterism::detail::portable {
struct Launch;
} // namespace asterism::detail::portable

namespace asterism::detail::cuda {

struct CompiledCall;

struct Queue {
  // Copies the parameters. In a batch, the runtime may hold the launch back to make it part of a graph.
  void (*submit)(const LaunchConfig& config, std::span<const ParameterBytes> parameters);
  // For all other work. It first issues the launches that are held back, so ask again after any submit().
  CUstream_st* (*stream)();
  // Device memory that is the caller's until its kernels end. A second request replaces the first.
  void* (*scratch)(std::size_t bytes);
  // Throws unless the CUDA status is success.
  void (*check)(int status);
  gpu::Variant variant;
  // Submits the kernels that the task in `launch` needs.
  void (*run)(const Queue& queue, const CompiledCall& call) = nullptr;
  const portable::Launch* launch = nullptr;
};

} // namespace asterism::detail::cuda
