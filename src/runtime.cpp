#include "src/runtime.hpp"

#include "schedulers/cores.hpp"
#include "src/cluster/membership.hpp"
#include "src/memory/storage.hpp"
#include "src/queue/waiting.hpp"
#include "src/running.hpp"
#include "src/runtime/affinity.hpp"
#include "src/runtime/calibration.hpp"
#include "src/runtime/exit_gate.hpp"
#include "src/runtime/launch.hpp"
#include "src/runtime/startup.hpp"
#include "src/runtime/variables.hpp"

#include <asterism/detail/call.hpp>
#include <asterism/error.hpp>

#include <pthread.h>
#include <starpu.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace asterism::detail {
namespace {

constinit thread_local bool acts_as_worker = false;

bool can_wait_at_exit() { return workers_are_running() && !on_worker_thread(); }

void finish_calls() {
  Storage::close_all_views();
  wait_for_all_calls();
}

// Behind a closed gate. Those inside may be waiting for a view that nobody will close.
void finish_calls_of_all_threads() {
  while (other_threads_are_in_library()) {
    Storage::close_all_views();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  if (workers_are_running()) finish_calls();
  kernel_builder().stop();
}

// An OpenCL driver may still have to compile a queued kernel, with static objects that it made after the runtime
// started and that are so destroyed before stop(). The main thread's own objects go before any static one.
struct FinishCallsWithMain {
  FinishCallsWithMain() = default;
  FinishCallsWithMain(const FinishCallsWithMain&) = delete;
  FinishCallsWithMain& operator=(const FinishCallsWithMain&) = delete;
  ~FinishCallsWithMain() {
    if (gettid() != process || on_worker_thread()) return;
    // A call may depend on what another thread has yet to do.
    if (workers_are_running()) finish_calls();
    const ClosedExitGate gate;
    finish_calls_of_all_threads();
  }

  pid_t process = getpid(); // a child of it has none of its other threads
};

__attribute__((constructor)) void finish_calls_with_main() { static thread_local const FinishCallsWithMain guard; }

} // namespace

void Runtime::start() {
  check_variables();
  const OnAllCores on_all_cores;
  const bool wants_trace = trace::is_wanted() && !has_stopped_;
  const bool started_by_user = starpu_is_initialized() != 0;
  // After a stop the process is exiting: only a static object's destructor gets here, and the drivers may be gone.
  const std::string why_no_cuda =
      has_stopped_ || has_cuda_codelets_ ? "" : why_not_cuda_from_source(has_opencl_bodies_);
  const WorkerKinds kinds = has_stopped_          ? WorkerKinds::OneCpu
                            : why_no_cuda.empty() ? WorkerKinds::All
                                                  : WorkerKinds::NoCuda;
  const bool has_other_ranks = is_one_of_several() && !has_stopped_;
  start_starpu(kinds, has_other_ranks ? connect_to_ranks(kinds == WorkerKinds::All) : OwnGpus{});
  machine_ = survey_machine(why_no_cuda);
  machine_.cuda_serves_for_opencl =
      !has_cuda_codelets_ && variable("STARPU_NCUDA").empty() && variable("STARPU_NOPENCL").empty() &&
      machine_.workers[Device::OpenCl].ids.empty() && !machine_.workers[Device::Cuda].ids.empty();
  find_calibrations(machine_);
  batch_workers.start(machine_);
  if (has_other_ranks) meet_ranks(machine_);
  else if (wants_trace) trace::begin(machine_, 1);
  cores::set_count(machine_.cores_for_jobs);
  // The flusher must not hold the mutex while a child is made, which may still close views and destroy containers.
  if (!has_stopped_)
    pthread_atfork([] { get().submission_mutex.lock(); }, [] { get().submission_mutex.unlock(); },
                   [] {
                     get().submission_mutex.unlock();
                     get().is_forked_child_ = true;
                   });
  if (!started_by_user) idling.start(machine_);
  if (!another_thread_is_exiting() &&
      (std::atexit([] { get().stop(); }) != 0 || (has_other_ranks && on_exit(watch_exit, nullptr) != 0)))
    throw Error("the runtime could not register its exit handler");
  flusher.start();
  kernel_builder.start(machine_);
  is_running_ = true;
}

// Runs before the GPU drivers unload. Containers that live longer keep their elements on the host.
void Runtime::stop() {
  if (!can_wait_at_exit()) return;
  const ClosedExitGate gate;
  const Awake awake;
  finish_calls_of_all_threads();
  const std::lock_guard lock(mutex_);
  leave_ranks();
  flusher.stop();
  batch_workers.stop();
  // They point into the machine, which a later start replaces.
  schedule_cache.clear();
  signature_cache.clear();
  if (trace::is_on()) trace::save(std::array{trace::end()});
  print_unseen_failures();
  instances.save_models();
  if (!has_stopped_) instances.show_models_to_starpu(machine_);
  Storage::leave_runtime();
  free_spare_slabs();
  if (!has_stopped_) print_report_if_asked();
  idling.stop();
  cuda::release_worker_memory();
  starpu_shutdown();
  is_running_ = false;
  has_stopped_ = true;
}

const Machine& Runtime::running_machine() {
  if (!is_running_) {
    const InLibrary inside;
    const std::lock_guard lock(mutex_);
    if (!is_running_) start();
  }
  if (is_forked_child_) throw Error("the workers belong to the parent process: fork before the first use of Asterism");
  if (on_worker_thread()) throw Error("a function that runs as a task cannot call skeletons, open views or wait");
  return machine_;
}

const Machine& running_machine() { return Runtime::get().running_machine(); }
bool workers_are_running() { return Runtime::get().workers_are_running(); }
void note_cuda_codelets() noexcept { Runtime::get().note_cuda_codelets(); }
void note_opencl_body() noexcept { Runtime::get().note_opencl_body(); }

bool on_worker_thread() { return acts_as_worker || starpu_worker_get_id() >= 0; }
ActingWorker::ActingWorker() { acts_as_worker = true; }
ActingWorker::~ActingWorker() { acts_as_worker = false; }

PatientMutex& submission_mutex() { return Runtime::get().submission_mutex; }
UnseenFailures& unseen_failures() { return Runtime::get().unseen_failures; }
ReportCounters& report_counters() { return Runtime::get().report_counters; }
Instances& instances() { return Runtime::get().instances; }
CopyRecipes& copy_recipes() { return Runtime::get().copy_recipes; }
SignatureCache& signature_cache() { return Runtime::get().signature_cache; }
KernelBuilder& kernel_builder() { return Runtime::get().kernel_builder; }
CallQueues& call_queues() { return Runtime::get().call_queues; }
Flusher& flusher() { return Runtime::get().flusher; }
ScheduleCache& schedule_cache() { return Runtime::get().schedule_cache; }
Backlog& backlog() { return Runtime::get().backlog; }
BatchWorkers& batch_workers() { return Runtime::get().batch_workers; }
Idling& idling() { return Runtime::get().idling; }
StorageRegistry& storage_registry() { return Runtime::get().storage_registry; }
SparePages& spare_pages() { return Runtime::get().spare_pages; }
SlabPool& slab_pool(unsigned node) { return Runtime::get().slab_pools[node]; }
cuda::State& cuda::state() { return *Runtime::get().cuda_state; }
HelperPool& helper_pool() { return Runtime::get().helper_pool; }
World& world() { return Runtime::get().world; }
SpreadDirectory& spread_directory() { return Runtime::get().spread_directory; }
Notices& notices() { return Runtime::get().notices; }
ClaimQueue& claim_queue() { return Runtime::get().claim_queue; }
trace::Recorder& trace::the_recorder() { return Runtime::get().trace_recorder; }
trace::Destination& trace::destination() { return Runtime::get().trace_destination; }

Backend& backend_of(Device kind) {
  return kind == Device::Cuda ? *Runtime::get().cuda_backend : *Runtime::get().opencl_backend;
}

} // namespace asterism::detail

std::size_t asterism::worker_count(Device kind) { return detail::running_machine().workers[kind].ids.size(); }
