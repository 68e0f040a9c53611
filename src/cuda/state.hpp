// What the CUDA back end keeps between calls.
#pragma once

#include "src/cuda/backend.hpp"
#include "src/memory/total_pool.hpp"
#include "src/portable/source.hpp"

#include <cuda_runtime_api.h>
#include <starpu.h>

#include <array>
#include <map>
#include <mutex>

namespace asterism::detail::cuda {

struct UnfusedProgram {
  portable::KernelShape shape;
  std::string binary;
  mutable std::once_flag is_loaded{};
  mutable cudaLibrary_t library = nullptr;
};

struct UnfusedPrograms {
  std::mutex mutex;
  std::map<std::tuple<const Recipe*, portable::KernelShape, int>, UnfusedProgram> all;
};

struct WorkerMemory {
  void* scratch = nullptr;
  std::size_t scratch_bytes = 0;
  TotalPool totals;
};

struct State {
  std::array<WorkerMemory, STARPU_NMAXWORKERS> workers;
  UnfusedPrograms unfused;
};

} // namespace asterism::detail::cuda
