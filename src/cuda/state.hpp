// What the CUDA back end keeps between calls.
#pragma once

#include "src/cuda/backend.hpp"
#include "src/cuda/launcher.hpp"
#include "src/cuda/status.hpp"
#include "src/memory/total_pool.hpp"
#include "src/portable/source.hpp"

#include <starpu.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>

namespace asterism::detail::cuda {

struct SourceProgram {
  portable::KernelShape shape;
  std::string binary;
  mutable std::once_flag is_loaded{};
  mutable cudaLibrary_t library = nullptr;
  mutable std::array<std::atomic<cudaKernel_t>, gpu::kernel_names.size()> kernels{}; // each null until it is needed
};

struct SourcePrograms {
  std::mutex mutex;
  std::map<std::tuple<const Recipe*, portable::KernelShape, int>, SourceProgram> all;
};

using Event = Owned<cudaEvent_t, cudaEventDestroy>;

// Only its worker's thread uses one.
struct WorkerState {
  Owned<void*, cudaFree> scratch;
  std::size_t scratch_bytes = 0;
  Owned<void*, cudaFree> counter;
  TotalPool totals;
  std::shared_ptr<void> cublas; // its handle

  StreamLauncher launcher;
  GraphCache graphs{launcher};
  bool is_in_batch = false;

  std::vector<Event> marks; // oldest first
  std::vector<Event> spare_events;
};

WorkerState& this_worker();
// A word of device memory that is 0, and that a kernel must leave at 0.
unsigned* worker_counter();

struct State {
  std::array<std::unique_ptr<WorkerState>, STARPU_NMAXWORKERS> workers; // each made at its first use
  std::atomic<std::size_t> graph_launches = 0;
  SourcePrograms from_source;
};

} // namespace asterism::detail::cuda
