// The one path of every call: check, place, plan, arrange the tiles, start the tasks.
#include "src/calls/submit.hpp"

#include "src/calls/copy.hpp"
#include "src/calls/dealt_call.hpp"
#include "src/calls/direct_call.hpp"
#include "src/calls/dispatch.hpp"
#include "src/calls/instance.hpp"
#include "src/calls/planning.hpp"
#include "src/runtime/lifetime.hpp"

#include <asterism/detail/testing.hpp>

#include <cstring>

namespace asterism::detail {
namespace {

constinit thread_local ForcedCut forced_cut;

// The probe may be behind a long queue, or a view of another thread.
constexpr std::chrono::milliseconds longest_wait_for_probe{200};

// Needs the submission mutex.
void check_views(const Call& call) {
  const auto check = [&](const Argument& argument, HostAccess access, const auto& label) {
    if (argument.storage && argument.storage->blocks_this_thread(access))
      refuse(call, label() + " has a host view open on this thread; close it before the call");
  };
  check(call.output, HostAccess::Write, [] { return std::string("the output"); });
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    check(call.arguments[index], HostAccess::Read,
          [&] { return call.recipe->pattern == Pattern::Copy ? "the container" : argument_label(call, index); });
}

// An argument that reads the output at other positions than its own gets a copy, which is returned still unfilled.
std::shared_ptr<Storage> separate_from_output(Call& call) {
  const std::shared_ptr<Storage>& output = call.output.storage;
  std::shared_ptr<Storage> copy;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    if (!output || call.arguments[index].storage != output ||
        call.recipe->arguments[index].kind == ArgumentKind::Element)
      continue;
    if (!copy) copy = std::make_shared<Storage>(output->elements(), output->element_bytes());
    call.arguments[index].storage = copy;
  }
  return copy;
}

// Only for a container that a read view of this thread keeps current on the host.
std::shared_ptr<Storage> copy_from_host(const Storage& viewed) {
  auto copy = std::make_shared<Storage>(viewed.elements(), viewed.element_bytes());
  std::memcpy(copy->host_data(), viewed.host_data(), viewed.bytes());
  return copy;
}

bool may_use_a_device(const Placement& placement, const Plan& plan) {
  if (placement.kinds == mask_of(Device::Cpu)) return false;
  return plan.team_of.empty() || placement.crews[plan.team_of.front()]->kind != Device::Cpu ||
         policy_places_small_tasks(placement, plan);
}

// The places at which neighbouring tasks run in different memories.
Cut borders_of(const Plan& plan) {
  if (plan.is_dealt()) return {};
  if (plan.team_of.empty()) return plan.cut;
  Cut borders;
  for (std::size_t task = 1; task < plan.team_of.size(); ++task)
    if (plan.team_of[task - 1] != plan.team_of[task]) borders.push_back(plan.cut[task]);
  if (borders.empty()) return {};
  borders.insert(borders.begin(), 0);
  borders.push_back(plan.cut.back());
  return borders;
}

void arrange_tiles(Operands& operands, const Placement& placement, const Plan& plan) {
  const bool uses_a_device = may_use_a_device(placement, plan);
  const Cut borders = uses_a_device ? borders_of(plan) : Cut{};
  for (Operand& operand : operands.all()) {
    operand.streams = uses_a_device && placement.workload.streams() && operand.can_stream(placement.halos_stream);
    TilingRequest request = operands.tiling_for(operand, plan.cut, borders);
    request.exact |= plan.reshapes;
    // A whole container goes to one place in any case.
    const std::span stretches = operand.storage->whereabouts().stretches();
    for (std::size_t index = 0; index + 1 < stretches.size() && !operand.is_needed_whole(); ++index)
      request.seams.push_back(stretches[index].end);
    // New tiles would wait for the views, which a call that only reads must not.
    const bool is_viewed = !operand.written && !operand.storage->views().empty();
    const bool keeps_tiles = is_viewed && !operand.storage->tiling().must_change_for(request);
    if (is_viewed && !keeps_tiles && operand.storage->blocks_this_thread(HostAccess::Write))
      operand.storage = copy_from_host(*operand.storage);
    Storage& storage = *operand.storage;
    storage.may_be_on_a_device |= uses_a_device;
    storage.queue_behind_views(operand.written || !keeps_tiles ? HostAccess::Write : HostAccess::Read,
                               &Storage::View::holds_back_a_call);
    if (!keeps_tiles) storage.tiling().arrange(request);
    operand.tiles.assign(storage.tiling().tiles().begin(), storage.tiling().tiles().end());
  }
}

cpu::Traffic traffic_of(const Operands& operands, const Machine& machine) {
  if (operands.of_output() == Operands::none) return cpu::Traffic::Cached;
  const Operand& output = operands.all()[operands.of_output()];
  if (output.bytes < machine.cache_bytes / 2 && !forced_cut.past_the_cache) return cpu::Traffic::Cached;
  if (!output.read) return cpu::Traffic::Streamed;
  // With only vector loads to do, a map in place already runs as far ahead as a prefetch would.
  return operands.workload().two_passes ? cpu::Traffic::Prefetched : cpu::Traffic::Cached;
}

// A transfer from pageable memory would hold up the device's thread, for a result that may not be wanted.
bool writes_back(const Operands& operands, const Plan& plan) {
  if (operands.of_output() == Operands::none) return false;
  const Operand& output = operands.all()[operands.of_output()];
  return output.streams || (plan.output_returns && output.storage->host().is_pinned());
}

void share_with_tasks(RunningCall& running, const Operands& operands, Plan& plan) {
  running.pieces = std::move(plan.pieces);
  running.call.body->expect_pieces(running.pieces.size() - 1);
  running.traffic = traffic_of(operands, *running.machine);
  running.output_operand = operands.of_output();
  running.argument_operands = operands.of_arguments();
  running.acknowledged.reserve(operands.all().size());
  for (const Operand& operand : operands.all()) running.acknowledged.push_back(operand.storage->acknowledged);
  running.call.output.storage.reset();
  for (Argument& argument : running.call.arguments) argument.storage.reset();
}

void start(const std::shared_ptr<RunningCall>& running, Operands operands, const Placement& placement) {
  std::unique_lock lock(submission_mutex());
  // Another thread's write may have come between.
  if (open_views > 0) check_views(running->call);
  Plan plan = plan_call(*running, operands, placement, forced_cut);
  share_with_tasks(*running, operands, plan);
  if (!plan.is_direct) running->awake.emplace();
  arrange_tiles(operands, placement, plan);
  running->writes_back = writes_back(operands, plan);
  const bool is_direct = plan.is_direct && hold_for_direct_call(operands);
  if (!is_direct && !running->awake) running->awake.emplace();
  // This counts as a task, so that the call cannot end before its last one has been made.
  running->tasks_left = 1;
  running->ticket = begin_call(plan.cut.size() - 1);
  note_plan(*running, operands, placement, plan);
  if (plan.is_awaited) running->instance->set_awaited(running->ticket.ended);
  if (plan.is_dealt()) submit_dealt(running, std::move(operands), placement, std::move(plan));
  else if (!is_direct) submit_tasks(running, operands, placement, plan, forced_cut);
  lock.unlock();
  if (is_direct) run_directly(running, operands); // NOLINT(bugprone-use-after-move): a dealt call is not direct
  running->end_task();
}

} // namespace

void force_cut(const ForcedCut& cut) { forced_cut = cut; }

void submit(Call call) {
  const KindMask wanted = call.options.device ? mask_of(*call.options.device) : ~KindMask{0};
  submit(std::move(call), wanted);
}

void submit(Call call, KindMask wanted) {
  const Geometry geometry = check_call(call);
  const Machine& machine = running_machine();
  if (open_views > 0) {
    const std::lock_guard lock(submission_mutex());
    check_views(call);
  }
  const std::shared_ptr<Storage> output = call.output.storage;
  const std::shared_ptr<Storage> copy_of_output = separate_from_output(call);
  Operands operands(call, geometry);
  const Placement placement = place(call, operands, machine, wanted);
  const bool waits = call.waits;
  const auto running = std::make_shared<RunningCall>(std::move(call), geometry.grid, placement, machine);
  running->account->add_call(placement.left_out);
  if (placement.workload.elements == 0) return;

  if (copy_of_output) submit_copy(copy_of_output, output, geometry.shape, placement.kinds);
  if (const std::shared_ptr<Countdown> probe = placement.crews.size() > 1 ? running->instance->awaited() : nullptr)
    probe->wait_for(longest_wait_for_probe);
  hold_back_calls();
  start(running, std::move(operands), placement);
  if (!waits) return;
  running->ticket.ended->wait();
  if (const std::shared_ptr<Failure> failure = running->failure()) {
    if (output) output->acknowledged = running->ticket.number;
    rethrow(failure);
  }
}

} // namespace asterism::detail
