// The one path of every call: check, take this rank's share, place, plan, arrange the tiles, start the tasks.
#include "src/calls/submit.hpp"

#include "src/calls/aliases.hpp"
#include "src/calls/arrange.hpp"
#include "src/calls/backlog.hpp"
#include "src/calls/checking.hpp"
#include "src/calls/copy.hpp"
#include "src/calls/dealt_call.hpp"
#include "src/calls/direct_call.hpp"
#include "src/calls/dispatch.hpp"
#include "src/calls/instance.hpp"
#include "src/calls/planning.hpp"
#include "src/calls/rank_shares.hpp"
#include "src/calls/training.hpp"
#include "src/running.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/world.hpp"

#include <asterism/detail/testing.hpp>

namespace asterism::detail {
namespace {

// Needs the submission mutex.
void check_views(const Call& call) {
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const std::shared_ptr<Storage>& storage = call.arguments[index].storage;
    if (storage &&
        storage->blocks_this_thread(call.recipe->arguments[index].written ? HostAccess::Write : HostAccess::Read))
      refuse(call, (call.recipe->pattern == Pattern::Copy ? "the container" : argument_label(call, index)) +
                       " has a host view open on this thread; close it before the call");
  }
}

cpu::Traffic traffic_of(const Operands& operands, const Machine& machine) {
  const auto output = std::ranges::find(operands.all(), true, &Operand::written);
  if (output == operands.all().end() ||
      (output->covered_bytes() < machine.cache_bytes / 2 && !forced_cut.past_the_cache))
    return cpu::Traffic::Cached;
  if (!output->read) return cpu::Traffic::Streamed;
  // With only vector loads to do, a map in place already runs as far ahead as a prefetch would.
  return operands.workload().two_passes ? cpu::Traffic::Prefetched : cpu::Traffic::Cached;
}

// A transfer from pageable memory would hold up the device's thread, for a result that may not be wanted.
bool writes_back(const Operands& operands, const Plan& plan) {
  return std::ranges::any_of(operands.all(), [&](const Operand& operand) {
    return operand.written && (operand.streams || (plan.output_returns && operand.storage->host().is_pinned()));
  });
}

// Needs the submission mutex.
void start_tasks(const std::shared_ptr<RunningCall>& running, Operands operands, const Placement& placement,
                 Plan plan) {
  running->pieces = std::move(plan.pieces);
  running->call.body->expect_pieces(running->pieces.size() - 1);
  running->traffic = traffic_of(operands, *running->machine);
  running->writes_back = writes_back(operands, plan);

  running->argument_operands = operands.of_arguments();

  for (Argument& argument : running->call.arguments) argument.storage.reset();
  running->ticket = begin_call(plan.cut.size() - 1);
  for (const Operand& operand : operands.all())
    operand.storage->note_call(running->ticket.ended, scatters_data(placement, plan) && !operand.streams);
  if (plan.device_seconds > 0)
    add_to_backlog(running->ticket, placement.teams[plan.team_of.front()]->node, plan.device_seconds);
  if (plan.is_awaited) running->instance->set_awaited(running->ticket.ended);
  // This counts as a task, so that the call cannot end before its last one has been made.
  running->tasks_left = 1;
  if (plan.is_dealt()) submit_dealt(running, std::move(operands), placement, std::move(plan));
  else submit_tasks(running, operands, placement, plan, forced_cut);
}

void leave_shortcut(const RunningCall& running, const Operands& operands, const Placement& placement, const Plan& plan,
                    KindMask wanted) {
  const Call& call = running.call;
  if (!plan.is_obvious || Training::current() != nullptr) return;
  running.instance->shortcut() =
      std::make_shared<Shortcut>(call.skeleton, call.options.name, wanted, operands.workload(), operands.depth(),
                                 plan.pieces, plan.is_shared, placement.left_out, running.account,
                                 placement.teams.back(), placement.kinds == mask_of(Device::Cpu), call.options.team);
}

// Returns false if the call has run here, and so has ended.
bool start(const std::shared_ptr<RunningCall>& running, Operands operands, const Placement& placement, KindMask wanted,
           Turn turn) {
  std::unique_lock lock(submission_mutex());
  // Another thread's write may have come between.
  if (open_views > 0) check_views(running->call);
  Plan plan = plan_call(*running, operands, placement, forced_cut);
  std::vector<std::shared_ptr<Storage>> to_pin;
  for (const Operand& operand : operands.all()) {
    running->acknowledged.push_back(operand.storage->acknowledged);
    if (plan.pins) to_pin.push_back(operand.storage);
  }
  if (!plan.is_direct) running->awake.emplace();
  arrange_tiles(operands, placement, plan);
  note_plan(*running->instance, operands, placement, plan);
  DirectCall direct(running->call, running->grid, operands);
  if (plan.is_direct && direct.hold_soon()) {
    leave_shortcut(*running, operands, placement, plan, wanted);
    lock.unlock();
    turn = {};
    if (const std::optional<double> seconds = direct.run(plan.pieces, plan.is_shared, *running->account))
      running->meter.add_task(*placement.teams.back(), placement.workload.elements, *seconds);
    running->meter.finish(running->account->name(), false);
    return false;
  }
  if (!running->awake) running->awake.emplace();
  start_tasks(running, std::move(operands), placement, std::move(plan));
  lock.unlock();
  turn = {};
  running->end_task();
  std::ranges::for_each(to_pin, pin_storage);
  return true;
}

// From the exchange on, the other ranks count on this one.
void run_share(RankShares& ranks, const std::shared_ptr<RunningCall>& running, Operands operands,
               const Placement& placement, KindMask wanted) noexcept try {
  const bool waits = running->call.waits;
  const bool needs_a_carry = ranks.joins_totals() && placement.workload.two_passes;
  running->is_ranks_share = true;
  if (needs_a_carry) running->folded = std::make_shared<Countdown>(1);
  Turn turn = ranks.exchange();
  if (placement.workload.elements == 0) turn = {};
  const bool has_tasks = turn && start(running, std::move(operands), placement, wanted, std::move(turn));
  if (needs_a_carry) {
    if (has_tasks) running->folded->wait();
    ranks.join_totals();
    if (has_tasks) submit_task(running->carry_step);
  }
  if (has_tasks && waits) running->ticket.ended->wait();
  if (ranks.joins_totals() && !needs_a_carry) ranks.join_totals();
} catch (...) {
  end_job(std::current_exception());
}

void narrow_if_bound(Placement& placement, const Call& call, const Machine& machine) {
  if (const Training* const training = Training::current()) narrow(placement, *training->team);
  else if (call.options.team) narrow(placement, machine.teams[*call.options.team]);
  else if (placement.workload.shares_memory)
    narrow(placement, machine.teams[team_for(call.options, call.arguments).team]);
}

KindMask asked_kinds(const CallOptions& options) {
  if (const Training* const training = Training::current()) return mask_of(training->team->kind);
  const Job* const job = Job::current();
  const std::optional<Device> kind = options.device || options.split || job == nullptr ? options.device : job->device;
  return kind ? mask_of(*kind) : ~KindMask{0};
}

} // namespace

void force_cut(const ForcedCut& cut) { forced_cut = cut; }

KindMask wanted_kinds(const CallOptions& options) {
  return is_checking() ? mask_of(Device::Cpu) : asked_kinds(options);
}

void submit(Call call) {
  const KindMask wanted =
      call.recipe->pattern == Pattern::Custom ? asked_kinds(call.options) : wanted_kinds(call.options);
  submit(std::move(call), wanted);
}

void submit(Call call, KindMask wanted) {
  Geometry geometry = check_call(call);
  const Machine& machine = running_machine();
  if (open_views > 0) {
    const std::lock_guard lock(submission_mutex());
    check_views(call);
  }
  const std::vector<PendingCopy> copies = separate_from_outputs(call, geometry);
  std::optional<RankShares> ranks;
  if (is_collective() && geometry.shape.size() > 0) ranks.emplace(call, geometry).narrow(call, geometry);
  Operands operands(call, geometry);
  const bool is_local = !make_room(operands) && !ranks;
  Instance& instance = Instance::of(call);
  if (is_local && copies.empty() && forced_cut.elements_per_task == 0 &&
      take_shortcut(instance, call, geometry.grid, operands, wanted))
    return;
  Placement placement = place(call, operands, machine, wanted);
  Training* const training = Training::current();
  narrow_if_bound(placement, call, machine);
  const bool waits = call.waits;
  std::vector<std::shared_ptr<Storage>> awaited_outputs;
  for (const Operand& operand : operands.all())
    if (waits && operand.written) awaited_outputs.push_back(operand.storage);
  const auto running = std::make_shared<RunningCall>(std::move(call), geometry, instance, placement, machine);
  if (training != nullptr) running->meter.serve(*training, running->call, geometry.grid);
  running->meter.pick_kernels(running->call, geometry.grid, forced_cut.kernel_variant);
  running->account->add_call(placement.left_out);
  if (placement.workload.elements == 0 && !ranks) return;

  for (const PendingCopy& copy : copies) submit_copy(copy.to, copy.from, copy.shape, placement.kinds);
  if (placement.teams.size() > 1 && !placement.has_fixed_split()) instance.wait_for_probe();
  hold_back_calls();
  if (ranks) return run_share(*ranks, running, std::move(operands), placement, wanted);
  Turn turn = is_local ? Turn() : claim_operands(operands);
  if (!start(running, std::move(operands), placement, wanted, std::move(turn)) || !waits) return;
  running->ticket.ended->wait();
  if (const std::shared_ptr<Failure> failure = running->failure()) {
    for (const auto& output : awaited_outputs) output->acknowledged = running->ticket.number;
    rethrow(failure);
  }
}

} // namespace asterism::detail
