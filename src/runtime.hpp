// All that the library keeps, and the order in which it starts and stops.
//
// Only runtime.cpp includes this. Each part's header declares a function that returns the part, and running.hpp has
// what any may ask of the whole, so the parts do not come to depend on each other through here.
#pragma once

#include "src/calls/copy.hpp"
#include "src/cluster/claims.hpp"
#include "src/cluster/notices.hpp"
#include "src/cluster/spread.hpp"
#include "src/cuda/backend.hpp"
#include "src/execute/batch_workers.hpp"
#include "src/farm/helper_pool.hpp"
#include "src/memory/page_pool.hpp"
#include "src/memory/slab_pool.hpp"
#include "src/opencl/backend.hpp"
#include "src/plan/backlog.hpp"
#include "src/plan/schedule_cache.hpp"
#include "src/queue/call_queue.hpp"
#include "src/queue/flusher.hpp"
#include "src/record/kernel_builder.hpp"
#include "src/record/signature_cache.hpp"
#include "src/runtime/failure.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/ledger.hpp"
#include "src/runtime/machine.hpp"
#include "src/runtime/world.hpp"
#include "src/trace/recorder.hpp"
#include "src/trace/saving.hpp"

#include <starpu.h>

namespace asterism::detail {

class Runtime {
public:
  // Making it starts nothing, so no part's constructor may call StarPU or ask for another part.
  static Runtime& get() {
    static auto* const runtime = new Runtime;
    return *runtime;
  }

  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  // The destructors of static containers use it after main() has returned.
  ~Runtime() = delete;

  // Starts StarPU and the parts, unless they are running.
  const Machine& running_machine();
  [[nodiscard]] bool workers_are_running() const { return is_running_ && !is_forked_child_; }
  void note_cuda_codelets() { has_cuda_codelets_ = true; }
  void note_opencl_body() { has_opencl_bodies_ = true; }

  PatientMutex submission_mutex;
  UnseenFailures unseen_failures;
  ReportCounters report_counters;

  Instances instances;
  CopyRecipes copy_recipes;
  SignatureCache signature_cache;
  KernelBuilder kernel_builder;
  CallQueues call_queues;
  Flusher flusher;
  ScheduleCache schedule_cache;
  Backlog backlog;
  BatchWorkers batch_workers;
  Idling idling;

  StorageRegistry storage_registry;
  SparePages spare_pages;
  std::array<SlabPool, STARPU_MAXNODES> slab_pools;

  std::shared_ptr<cuda::State> cuda_state = cuda::make_state();
  std::unique_ptr<Backend> cuda_backend = cuda::make_backend();
  std::unique_ptr<Backend> opencl_backend = opencl::make_backend();

  HelperPool helper_pool;
  World world;
  SpreadDirectory spread_directory;
  Notices notices;
  ClaimQueue claim_queue;

  trace::Recorder trace_recorder;
  trace::Destination trace_destination;

private:
  Runtime() = default;

  void start();
  void stop();

  std::mutex mutex_; // held while it starts or stops
  std::atomic<bool> is_running_ = false;
  bool has_stopped_ = false;
  std::atomic<bool> is_forked_child_ = false;
  std::atomic<bool> has_cuda_codelets_ = false;
  std::atomic<bool> has_opencl_bodies_ = false;
  Machine machine_;
};

} // namespace asterism::detail
