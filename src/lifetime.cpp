#include "src/lifetime.hpp"

#include "schedulers/cores.hpp"
#include "src/calls/instance.hpp"
#include "src/cluster/membership.hpp"
#include "src/cuda/backend.hpp"
#include "src/memory/slab_pool.hpp"
#include "src/memory/storage.hpp"
#include "src/runtime/calibration.hpp"
#include "src/runtime/failure.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/immortal.hpp"
#include "src/runtime/launch.hpp"
#include "src/runtime/ledger.hpp"
#include "src/runtime/progress.hpp"
#include "src/runtime/startup.hpp"
#include "src/runtime/variables.hpp"
#include "src/trace/recorder.hpp"
#include "src/trace/saving.hpp"

#include <asterism/detail/call.hpp>
#include <asterism/error.hpp>

#include <pthread.h>
#include <starpu.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace asterism::detail {
namespace {

constinit std::atomic<bool> program_has_cuda_codelets = false;

constinit std::atomic<bool> is_forked_child = false;
constinit thread_local bool acts_as_worker = false;

struct Lifetime {
  std::mutex mutex;
  PatientMutex submission;
  std::atomic<bool> running = false;
  bool has_stopped = false;

  Machine machine;
};

bool can_wait_at_exit() { return workers_are_running() && !on_worker_thread(); }

void finish_calls() {
  Storage::close_all_views();
  wait_for_calls(last_call());
}

// An OpenCL driver may still have to compile a queued kernel, with static objects that it made after the runtime
// started and that are so destroyed before stop(). The main thread's own objects go before any static one.
struct FinishCallsWithMain {
  FinishCallsWithMain() = default;
  FinishCallsWithMain(const FinishCallsWithMain&) = delete;
  FinishCallsWithMain& operator=(const FinishCallsWithMain&) = delete;
  ~FinishCallsWithMain() {
    if (gettid() == getpid() && can_wait_at_exit()) finish_calls();
  }
};

__attribute__((constructor)) void finish_calls_with_main() { static thread_local const FinishCallsWithMain guard; }

// Runs before the GPU drivers unload. Containers that live longer keep their elements on the host.
void stop() {
  auto& lifetime = immortal<Lifetime>();
  if (!can_wait_at_exit()) return;
  const std::lock_guard lock(lifetime.mutex);
  const Awake awake;
  finish_calls();
  leave_ranks();
  if (trace::is_on()) trace::save(std::array{trace::end()});
  print_unseen_failures();
  Instance::save_models();
  Storage::leave_runtime();
  free_spare_slabs();
  if (!lifetime.has_stopped) print_report_if_asked();
  stop_idling();
  cuda::release_worker_memory();
  starpu_shutdown();
  lifetime.running = false;
  lifetime.has_stopped = true;
}

void start(Lifetime& lifetime) {
  check_variables();
  const bool wants_trace = trace::is_wanted() && !lifetime.has_stopped;
  const bool started_by_user = starpu_is_initialized() != 0;
  // After a stop the process is exiting: only a static object's destructor gets here, and the drivers may be gone.
  const WorkerKinds kinds = lifetime.has_stopped        ? WorkerKinds::OneCpu
                            : program_has_cuda_codelets ? WorkerKinds::All
                                                        : WorkerKinds::NoCuda;
  const bool has_other_ranks = is_one_of_several() && !lifetime.has_stopped;
  start_starpu(kinds, has_other_ranks ? connect_to_ranks(kinds == WorkerKinds::All) : std::nullopt);
  lifetime.machine = survey_machine(program_has_cuda_codelets);
  find_calibrations(lifetime.machine);
  if (has_other_ranks) meet_ranks(lifetime.machine);
  else if (wants_trace) trace::begin(lifetime.machine, 1);
  cores::set_count(lifetime.machine.cores_for_jobs);
  pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
  if (!started_by_user) start_idling(lifetime.machine);
  if (std::atexit(stop) != 0 || (has_other_ranks && on_exit(watch_exit, nullptr) != 0))
    throw Error("the runtime could not register its exit handler");
  lifetime.running = true;
}

} // namespace

void note_cuda_codelets() noexcept { program_has_cuda_codelets = true; }

bool on_worker_thread() { return acts_as_worker || starpu_worker_get_id() >= 0; }

bool workers_are_running() { return immortal<Lifetime>().running && !is_forked_child; }

ActingWorker::ActingWorker() { acts_as_worker = true; }

ActingWorker::~ActingWorker() { acts_as_worker = false; }

const Machine& running_machine() {
  auto& lifetime = immortal<Lifetime>();
  if (!lifetime.running) {
    const std::lock_guard lock(lifetime.mutex);
    if (!lifetime.running) start(lifetime);
  }
  if (is_forked_child) throw Error("the workers belong to the parent process: fork before the first use of Asterism");
  if (on_worker_thread()) throw Error("a function that runs as a task cannot call skeletons, open views or wait");
  return lifetime.machine;
}

PatientMutex& submission_mutex() { return immortal<Lifetime>().submission; }

} // namespace asterism::detail

std::size_t asterism::worker_count(Device kind) { return detail::running_machine().workers[kind].ids.size(); }
