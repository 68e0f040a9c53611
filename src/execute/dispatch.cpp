#include "src/execute/dispatch.hpp"

#include "schedulers/cores.hpp"
#include "src/execute/arrange.hpp"
#include "src/execute/dealt_call.hpp"
#include "src/execute/task.hpp"
#include "src/memory/retile.hpp"
#include "src/plan/backlog.hpp"

#include <bit>
#include <list>

namespace asterism::detail {
namespace {

KindMask kind_in_turn(KindMask kinds, std::size_t turn) {
  for (turn %= static_cast<std::size_t>(std::popcount(kinds)); turn > 0; --turn) kinds &= kinds - 1;
  return KindMask{1} << std::countr_zero(kinds);
}

class Dispatcher {
public:
  Dispatcher(const std::shared_ptr<RunningCall>& running, Operands& operands, const CallSchedule& schedule)
      : running_(running), operands_(operands), placement_(running->signature.placement), plan_(schedule.plan),
        kinds_take_turns_(schedule.kinds_take_turns) {}

  // A scan folds all pieces but the last, and each piece but the first then needs a carry. With other ranks, all do
  // both.
  void run() {
    const Pattern pattern = running_->signature.call.recipe->pattern;
    Directions* const directions = running_->op.directions;
    const std::shared_ptr<Countdown> folds = directions != nullptr ? directions->folded : nullptr;
    const std::size_t tasks = plan_.cut.size() - 1;
    const std::size_t pieces = running_->pieces.size() - 1;
    const std::size_t spared = folds ? 0 : 1;
    const std::size_t folded = pattern == Pattern::Reduce ? pieces : pattern == Pattern::Scan ? pieces - spared : 0;
    // These are submitted last, so that they cannot end and vanish while tasks are still being tied to them.
    starpu_task* carry_step = pattern == Pattern::Scan && folded > 0 ? Task::make_carry_step(running_) : nullptr;
    starpu_task* const after_folds = folds ? Task::make_signal(folds) : carry_step;
    fence();
    for (std::size_t index = 0; index < tasks && piece_at(index) < folded; ++index)
      submit(Pass::Fold, index, std::min(piece_at(index + 1), folded), [&](starpu_task* task) {
        if (after_folds != nullptr) starpu_task_declare_deps_array(after_folds, 1, &task);
      });
    for (std::size_t index = 0; index < tasks && pattern != Pattern::Reduce; ++index)
      submit(Pass::Write, index, piece_at(index + 1), [&](starpu_task* task) {
        if (carry_step != nullptr && piece_at(index + 1) > spared) starpu_task_declare_deps_array(task, 1, &carry_step);
      });
    if (folds) directions->resume = [carry_step] { submit_task(carry_step); };
    if (after_folds != nullptr) submit_task(after_folds);
    fence();
  }

private:
  [[nodiscard]] bool is_fenced() const {
    return placement_.workload.shares_memory && placement_.kinds == mask_of(Device::Cpu) && plan_.cut.size() > 2;
  }

  void fence() {
    if (!is_fenced()) return;
    starpu_task* const task = Task::wrap(std::make_unique<Task>(running_, operands_, Pass::Fold, 0, 0));
    task->where = STARPU_CPU;
    ++running_->tasks_left;
    submit_task(task);
  }

  [[nodiscard]] std::size_t piece_at(std::size_t task) const {
    const Cut& pieces = running_->pieces;
    return static_cast<std::size_t>(std::ranges::lower_bound(pieces, plan_.cut[task]) - pieces.begin());
  }

  void submit(Pass pass, std::size_t index, std::size_t last_piece, const auto& tie) {
    std::list<Loan> loans;
    for (Operand& operand : operands_.all()) {
      if (!operand.is_borrowed()) continue;
      const ByteRange bytes = operands_.reach_of(operand, plan_.cut[index], plan_.cut[index + 1]);
      const std::span lenders = covering(operand.storage->tiling().tiles(), bytes.first, bytes.last);
      operand.tiles = {loans.emplace_back(lenders, bytes.first, bytes.last).tile()};
    }
    starpu_task* const task =
        Task::wrap(std::make_unique<Task>(running_, operands_, pass, piece_at(index), last_piece, is_fenced()));
    route(*task, index);
    tie(task);
    ++running_->tasks_left;
    submit_task(task);
  }

  void route(starpu_task& task, std::size_t index) const {
    const auto allow = [&](KindMask kinds) { task.where = static_cast<std::int32_t>(kinds); };
    // The call may have been narrowed to one of several devices of a kind.
    if (plan_.team_of.empty() && placement_.teams.size() == 1 && placement_.teams[0]->kind != Device::Cpu)
      return bind_to(*placement_.teams[0], *running_->signature.machine, task, index, policy::Prefetch::Never);
    if (plan_.team_of.empty())
      return allow(kinds_take_turns_ ? kind_in_turn(placement_.kinds, running_->op.id.number + index)
                                     : placement_.kinds);
    const Team& team = *placement_.teams[plan_.team_of[index]];
    // A run that was cut for a device would keep one core busy for long.
    if (policy_places_small_tasks(placement_, plan_))
      return allow(team.kind == Device::Cpu ? placement_.kinds : placement_.kinds & ~mask_of(Device::Cpu));
    bind_to(team, *running_->signature.machine, task, index,
            plan_.cut.size() > 2 ? prefetch_for(placement_.workload) : policy::Prefetch::Never);
  }

  const std::shared_ptr<RunningCall>& running_;
  Operands& operands_;
  const Placement& placement_;
  const Plan& plan_;
  bool kinds_take_turns_;
};

// A transfer from pageable memory would hold up the device's thread, for a result that may not be wanted.
bool writes_back(const Operands& operands, const Plan& plan) {
  return std::ranges::any_of(operands.all(), [&](const Operand& operand) {
    return operand.written && (operand.streams || plan.returns_output_at_once ||
                               (plan.output_returns && operand.storage->host().is_pinned()));
  });
}

} // namespace

void UnlockedWork::run() {
  for (const std::shared_ptr<RunningCall>& running : std::exchange(to_end, {})) running->end();
  for (const std::shared_ptr<HostBlock>& block : std::exchange(to_pin, {})) block->pin();
}

std::shared_ptr<Countdown> start_tasks(Op& op, CallSchedule& schedule, UnlockedWork& unlocked_work) {
  cores::forget_core_of_the_program();
  Operands operands = op.signature->operands;
  for (std::size_t index = 0; index < op.containers.size(); ++index)
    operands.all()[index].storage = op.containers[index];
  const auto running = std::make_shared<RunningCall>(op, schedule);
  const Placement& placement = running->signature.placement;
  Plan& plan = schedule.plan;
  arrange_tiles(operands, placement, plan);
  running->writes_back = writes_back(operands, plan);
  for (const Operand& operand : operands.all())
    operand.storage->note_call(running->ended, scatters_data(placement, plan) && !operand.streams);
  if (plan.device_seconds > 0)
    backlog().add(running->op.id.job, running->ended, placement.teams[plan.team_of.front()]->node, plan.device_seconds);
  if (running->op.result != nullptr) running->op.result->ended = running->ended;
  if (plan.pins)
    for (const Operand& operand : operands.all()) unlocked_work.to_pin.push_back(operand.storage->shared_host());
  if (plan.is_awaited) running->signature.instance->set_awaited(running->ended);
  if (plan.is_dealt()) submit_dealt(running, std::move(operands), placement, std::move(plan));
  else Dispatcher(running, operands, schedule).run();
  // Only these calls can have functions that own anything, and their callers are still in the queue.
  const bool is_attended =
      running->op.result != nullptr || running->op.is_for_workers || running->op.directions != nullptr;
  if (!is_attended) running->end_task();
  else if (--running->tasks_left == 0) unlocked_work.to_end.push_back(running);
  return running->ended;
}

policy::Prefetch prefetch_for(const Workload& workload) {
  return workload.streams() ? policy::Prefetch::Always : policy::Prefetch::IfRoomy;
}

void bind_to(const Team& team, const Machine& machine, starpu_task& task, std::size_t turn, policy::Prefetch prefetch) {
  task.where = static_cast<std::int32_t>(mask_of(team.kind));
  const int worker = team.workers[turn % team.workers.size()];
  if (policy::is_active()) return policy::route(task, worker, prefetch);
  if (team.workers.size() == machine.workers[team.kind].ids.size()) return;
  if (policy::routes_to_devices()) return policy::route(task, worker, prefetch);
  task.execute_on_a_specific_worker = 1;
  task.workerid = static_cast<unsigned>(worker);
}

} // namespace asterism::detail
