#include "src/execute/batch_workers.hpp"

#include "schedulers/cores.hpp"
#include "schedulers/policy.hpp"
#include "src/execute/codelet.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/launch.hpp"
#include "src/runtime/world.hpp"

#include <sched.h>

#include <ranges>
#include <thread>

namespace asterism::detail {
namespace {

using namespace std::chrono_literals;

// Bringing a worker back takes some 50 microseconds. A program's own StarPU tasks may be waiting meanwhile.
constexpr auto longest_stay = 300us;
// A rank also waits for the others, and would hold them up in turn if its workers had left.
constexpr auto longest_stay_on_a_rank = 2000us;
constexpr auto time_between_yields = 10us;

std::size_t cores_without_a_job() { return cores::count() - std::min<std::size_t>(runnable_jobs, cores::count()); }

bool must_give_way() {
  return idling().users() > 0 || (cores::are_rationed() && (cores_without_a_job() == 0 || cores::is_wanted()));
}

} // namespace

void BatchWorkers::start(const Machine& machine) {
  cpus_ = machine.teams.back().kind == Device::Cpu ? &machine.teams.back() : nullptr;
  const std::size_t workers = cpus_ != nullptr ? cpus_->workers.size() : 0;
  states_ = std::vector<std::atomic<State>>(workers);
  cores_ = std::vector<std::atomic<int>>(workers);
  std::ranges::fill(cores_, -1);
  replaced_ = LaneRunner::no_worker;
}

void BatchWorkers::stop() {
  while (std::ranges::any_of(states_, [](State state) { return state != State::Away; })) std::this_thread::yield();
}

RunningBatch& BatchWorkers::new_batch() {
  const auto is_left = [](RunningBatch* batch) { return batch->lanes().visitors == 0; };
  const auto latest_first = spare_ | std::views::reverse;
  if (const auto found = std::ranges::find_if(latest_first, is_left); found != latest_first.end()) {
    RunningBatch& batch = *std::exchange(*found, spare_.back());
    spare_.pop_back();
    return batch;
  }
  Pooled& made = pool_.emplace_back();
  made.next = newest_;
  newest_ = &made;
  return made.batch;
}

void BatchWorkers::offer(RunningBatch& batch, bool has_a_thread) {
  const std::size_t lanes = batch.schedule().lanes->lanes;
  ++offers_;
  batch.lanes().are_offered = true;
  latest_offer_.store(&batch, std::memory_order_release);
  ++offers_so_far_;
  call(lanes, !has_a_thread);
}

void BatchWorkers::offer_again(std::size_t lanes) {
  ++offers_so_far_;
  call(lanes, true);
}

void BatchWorkers::withdraw(RunningBatch& batch) {
  if (!batch.lanes().are_offered.load(std::memory_order_relaxed)) return;
  batch.lanes().are_offered = false;
  --offers_;
}

// A visitor that then still finds the batch offered keeps it from being used again.
void BatchWorkers::for_each_offer(const auto& visit) {
  const auto enter = [&](RunningBatch& batch) {
    LaneRunner& lanes = batch.lanes();
    if (!lanes.are_offered) return false;
    ++lanes.visitors;
    const bool is_offered = lanes.are_offered;
    if (is_offered) visit(batch);
    --lanes.visitors;
    return is_offered;
  };
  const std::size_t offers = offers_;
  RunningBatch* const latest = latest_offer_.load(std::memory_order_acquire);
  if (offers == 0 || (offers == 1 && latest != nullptr && enter(*latest))) return;
  for (Pooled* pooled = newest_; pooled != nullptr; pooled = pooled->next) enter(pooled->batch);
}

// Another rank may keep a batch stalled for any time.
std::size_t BatchWorkers::offered_lanes() {
  std::size_t lanes = 0;
  for_each_offer([&](RunningBatch& batch) { lanes += batch.lanes().is_stalled() ? 0 : batch.schedule().lanes->lanes; });
  return lanes;
}

void BatchWorkers::call_missing() {
  if (const std::size_t lanes = offered_lanes(); lanes > 0) call(lanes, true);
}

void BatchWorkers::call(std::size_t lanes, bool needs_one) {
  // Batches that are ready side by side can each use workers of their own.
  std::size_t wanted = std::max<std::size_t>(lanes, offers_);
  if (cores::are_rationed()) wanted = std::min(wanted, std::max<std::size_t>(cores_without_a_job(), needs_one ? 1 : 0));
  const std::size_t replaced = replaced_;
  if (needs_one && replaced < wanted) ++wanted;
  for (std::size_t worker = 0; worker < std::min(wanted, states_.size()); ++worker) {
    State away = State::Away;
    if (worker != replaced && states_[worker] == away && states_[worker].compare_exchange_strong(away, State::Called))
      submit(worker);
  }
}

void BatchWorkers::submit(std::size_t worker) {
  static Codelet codelet(
      "batches",
      [](void** /*buffers*/, void* state) {
        BatchWorkers& all = batch_workers();
        all.serve(static_cast<std::size_t>(static_cast<std::atomic<State>*>(state) - all.states_.data()));
      },
      [](starpu_task* /*task*/, starpu_perfmodel_arch* /*arch*/, unsigned /*implementation*/) { return 1.0; });
  starpu_task* const task = starpu_task_create();
  task->cl = codelet.get();
  task->cl_arg = &states_[worker];
  task->where = STARPU_CPU;
  // A task that is bound to a worker goes before all others, and outside a farm's rationing.
  if (idling().users() == 0 && !cores::are_rationed()) {
    task->execute_on_a_specific_worker = 1;
    task->workerid = static_cast<unsigned>(cpus_->workers[worker]);
  } else if (policy::is_active()) {
    policy::route(*task, cpus_->workers[worker], policy::Prefetch::Never);
  }
  idling().resume();
  submit_task(task);
}

void BatchWorkers::serve(std::size_t worker) {
  using Clock = std::chrono::steady_clock;
  const std::function<bool()> is_replaced = [this, worker] { return replaced_ == worker; };
  cores_[worker] = sched_getcpu();
  states_[worker] = State::Present;
  const auto stay = is_one_of_several() && !world().shares_cores ? longest_stay_on_a_rank : longest_stay;
  std::uint64_t seen = 0;
  bool has_looked = false; // at every offer up to `seen`, and found no part ready
  for (Clock::time_point worked = Clock::now(); !is_replaced();) {
    seen = offers_so_far_;
    has_looked = !work(worker, nullptr, is_replaced);
    const Clock::time_point now = Clock::now();
    if (!has_looked) worked = now;
    if ((must_give_way() && (offers_so_far_ != seen || offered_lanes() == 0)) || now - worked > stay) break;
    if (!has_looked) continue;
    const bool may_hold_up_the_program = cores_.size() == 1 && helping_callers_ > 0;
    while (!may_hold_up_the_program && offers_ == 0 && Clock::now() - now < time_between_yields) pause_spinning();
    if (offers_so_far_ != seen) continue;
    std::this_thread::yield();
    if (const int core = sched_getcpu(); cores_[worker] != core) cores_[worker] = core;
  }
  states_[worker] = State::Away;
  // Whoever offered a batch meanwhile has counted on this worker.
  if (!has_looked || offers_so_far_ != seen || is_replaced()) call_missing();
}

bool BatchWorkers::work(std::size_t worker, const void* owner, const std::function<bool()>& must_stop) {
  bool has_worked = false;
  for_each_offer([&](RunningBatch& batch) {
    if (owner == nullptr || batch.owner() == owner) has_worked |= batch.lanes().work(worker, must_stop);
  });
  return has_worked;
}

bool BatchWorkers::is_present(std::size_t worker) const {
  return states_[worker].load(std::memory_order_relaxed) == State::Present ||
         (replaced_.load(std::memory_order_relaxed) == worker && helping_callers_.load(std::memory_order_relaxed) > 0);
}

std::size_t BatchWorkers::replace_worker_on_this_core() {
  if (cores::are_rationed() || cores_.empty()) return LaneRunner::no_worker;
  // The only worker has to stay, for when the program goes on. The two then take turns at its lanes.
  if (cores_.size() == 1) return cores_[0] == sched_getcpu() ? 0 : LaneRunner::no_worker;
  cores::note_core_of_the_program();
  const auto found =
      std::ranges::find(cores_, sched_getcpu(), [](const std::atomic<int>& core) { return core.load(); });
  const std::size_t worker =
      found != cores_.end() ? static_cast<std::size_t>(found - cores_.begin()) : LaneRunner::no_worker;
  if (replaced_ != worker) replaced_ = worker;
  caller_was_here_.store(true, std::memory_order_relaxed);
  return worker;
}

void BatchWorkers::forget_idle_caller() {
  if (!caller_was_here_.exchange(false) && helping_callers_ == 0) forget_caller();
}

void BatchWorkers::forget_caller() {
  replaced_ = LaneRunner::no_worker;
  cores::forget_core_of_the_program();
}

} // namespace asterism::detail
