// A gate, which is a task that runs nowhere, names all the tiles and so holds the call's place in the order. The chunks
// stand outside that order: they start when the gate is ready, and the gate ends with the last of them.
#include "src/execute/dealt_call.hpp"

#include "src/execute/dispatch.hpp"
#include "src/execute/task.hpp"

namespace asterism::detail {
namespace {

using Clock = Task::Clock;

// It belongs to its gate.
class DealtCall {
public:
  DealtCall(std::shared_ptr<RunningCall> running, Operands operands, const Placement& placement, Plan plan)
      : running_(std::move(running)), operands_(std::move(operands)), teams_(placement.teams),
        prefetch_(prefetch_for(placement.workload)), pass_(running_->signature.last_pass()),
        dealer_({std::move(plan.cut), std::move(plan.paces)}), gate_(starpu_task_create()) {}

  void submit_gate() {
    std::vector<TileUse> uses;
    for (const Operand& operand : operands_.all())
      for (Tile* tile : operand.tiles) uses.push_back({tile, operand.mode_in(pass_)});
    gate_->cl = gate_codelet();
    attach(*gate_, uses);
    gate_->prologue_callback_func = [](void* self) { static_cast<DealtCall*>(self)->go_on(std::nullopt, 0); };
    gate_->epilogue_callback_func = [](void* self) {
      std::unique_ptr<DealtCall>(static_cast<DealtCall*>(self))->end();
    };
    gate_->prologue_callback_arg = gate_->epilogue_callback_arg = this;
    ++running_->tasks_left;
    starpu_task_end_dep_add(gate_, 1);
    submit_task(gate_);
  }

private:
  void end() {
    const FailureMark mark = running_->mark();
    // StarPU may end the gate on the thread that began it, with nothing to order that after the last chunk.
    std::unique_lock lock(mutex_);
    for (Tile* tile : written_) tile->mark = mark;
    lock.unlock();
    running_->end_task();
  }

  void go_on(const std::optional<Chunk>& finished, double seconds) {
    std::unique_lock lock(mutex_);
    if (finished) dealer_.finish(*finished, seconds);
    std::vector<starpu_task*> tasks;
    for (const Chunk& chunk : dealer_.deal()) tasks.push_back(make_task(chunk));
    starpu_task* const ended_gate = dealer_.has_ended() ? gate_ : nullptr;
    // From here on another thread may end the call and delete this.
    lock.unlock();
    std::ranges::for_each(tasks, submit_task);
    if (ended_gate != nullptr) starpu_task_end_dep_release(ended_gate);
  }

  starpu_task* make_task(const Chunk& chunk) {
    const Team& team = *teams_[chunk.team];
    auto own = std::make_unique<Task>(running_, operands_, pass_, chunk.first_grain, chunk.last_grain);
    own->on_end = [this, chunk, dealt = Clock::now()](Clock::time_point previous_end) {
      go_on(chunk, std::chrono::duration<double>(Clock::now() - std::max(dealt, previous_end)).count());
    };
    std::ranges::copy(own->leave_marking(), std::back_inserter(written_));
    starpu_task* const task = Task::wrap(std::move(own));
    task->sequential_consistency = 0;
    bind_to(team, *running_->signature.machine, *task, turn_for(team), prefetch_);
    ++running_->tasks_left;
    return task;
  }

  // The worker that has just finished a chunk is free for the next.
  std::size_t turn_for(const Team& team) {
    const auto own = std::ranges::find(team.workers, starpu_worker_get_id());
    return own != team.workers.end() ? static_cast<std::size_t>(own - team.workers.begin()) : turns_++;
  }

  std::shared_ptr<RunningCall> running_;
  Operands operands_;
  std::vector<const Team*> teams_;
  policy::Prefetch prefetch_;
  Pass pass_;
  SpinLock mutex_;
  Dealer dealer_;
  starpu_task* gate_;
  std::vector<Tile*> written_; // by the chunks so far
  std::size_t turns_ = 0;
};

} // namespace

void submit_dealt(const std::shared_ptr<RunningCall>& running, Operands operands, const Placement& placement,
                  Plan plan) {
  // A container must last until the gate has named its tiles, and must not end on a worker's thread.
  std::vector<std::shared_ptr<Storage>> containers;
  for (Operand& operand : operands.all()) containers.push_back(std::move(operand.storage));
  (new DealtCall(running, std::move(operands), placement, std::move(plan)))->submit_gate();
}

} // namespace asterism::detail
