#include "src/plan/call_schedule.hpp"

#include "schedulers/policy.hpp"
#include "schedulers/tuning.hpp"
#include "src/plan/forecast.hpp"

#include <algorithm>
#include <list>
#include <utility>

namespace asterism::detail {
namespace {

bool is_busy(const std::shared_ptr<Storage>& storage) {
  return (storage->latest_call() && !storage->latest_call()->is_done()) ||
         storage->residency().missing_on(host_node, 0, storage->bytes()) > 0;
}

// The planner sees only this rank's part of a spread container, whose residency is kept in `parts`.
Situation situation_of(const Op& op, std::list<Residency>& parts) {
  const Operands& operands = op.signature->operands;
  Situation situation = forecast(*op.signature, op.id.job);
  situation.data.reserve(operands.all().size());
  for (std::size_t index = 0; index < operands.all().size(); ++index) {
    const Operand& operand = operands.all()[index];
    Storage& storage = *op.containers[index];
    storage.refresh_residency();
    const Residency* residency = &storage.residency();
    if (operand.is_spread)
      if (const ByteRange own = operands.share_of(operand, 0, situation.workload.elements); own.size() > 0)
        residency = &parts.emplace_back(residency->part(own.first, own.last));
    situation.data.push_back({residency, operand.read, operand.written, operand.is_needed_whole(),
                              storage.host().is_pinned(), storage.host().pinning_seconds()});
  }
  situation.data_is_busy = op.id.job != 0 && std::ranges::any_of(op.containers, is_busy);
  situation.may_run_directly = !op.is_for_workers && op.directions == nullptr;
  situation.may_be_batched = op.signature->can_be_batched && situation.may_run_directly && situation.jobs == 0;
  situation.may_deal = policy::is_active();
  return situation;
}

Plan forced_plan(const Situation& situation, const ForcedCut& forced) {
  const Workload& workload = situation.workload;
  Plan made{.cut = {0}, .team_of = {}, .pieces = {}, .paces = {}, .debt = {}, .pinning_debt = {}};
  extend_evenly(made.cut, workload.elements, forced.elements_per_task, workload);
  made.pieces = made.cut;
  if (forced.as_grains && workload.can_be_dealt())
    for (const TeamModel& team : situation.teams) made.paces.push_back(unknown_pace(team, workload));
  return made;
}

bool is_short_on_cpus(const Situation& situation, const Plan& plan) {
  const TeamModel& cpus = situation.teams.back();
  const double elements = real(situation.workload.elements);
  return situation.may_be_batched && cpus.is_cpu() && !plan.is_dealt() && !plan.is_probe && !plan.pins &&
         plan.team_of.front() == situation.teams.size() - 1 && !situation.may_be_costly &&
         cpus.curve.is_firm(elements) &&
         cpus.curve.seconds(elements) < real(cpus.workers) * tuning::longest_batch_of_one;
}

void note_shares(const Operands& operands, const Operand& operand, const Placement& placement, const Plan& plan,
                 Residency& residency) {
  for (std::size_t task = 0, first = 0; task < plan.team_of.size(); ++task) {
    if (task + 1 < plan.team_of.size() && plan.team_of[task + 1] == plan.team_of[task]) continue;
    const unsigned node = placement.teams[plan.team_of[task]]->node;
    const std::size_t last = plan.cut[task + 1];
    const ByteRange bytes = operands.share_of(operand, std::exchange(first, last), last);
    if (operand.written) residency.keep_on(mask_of_node(node), bytes.first, bytes.last);
    else residency.copy_to(node, bytes.first, bytes.last);
  }
}

// Only the planes at the ends of a rank's share then wait for halos, and they can travel while the rest is computed.
void set_borders_apart(Plan& plan, const Workload& workload) {
  const std::size_t border = workload.halo_planes * workload.plane;
  if (plan.is_direct || plan.is_dealt() || plan.team_of.empty() || workload.folds || workload.streams() ||
      border == 0 || workload.elements < 8 * border)
    return;
  for (const std::size_t place : {border, workload.elements - border}) {
    const auto after = std::ranges::lower_bound(plan.cut, place);
    if (*after == place) continue;
    const auto task = plan.team_of.begin() + (after - plan.cut.begin() - 1);
    plan.team_of.insert(task, std::size_t{*task});
    plan.cut.insert(after, place);
  }
  plan.pieces = plan.cut;
}

} // namespace

CallSchedule schedule_call(const Op& op) {
  const Signature& signature = *op.signature;
  const Workload& workload = signature.placement.workload;
  const ForcedCut forced = op.directions != nullptr ? op.directions->forced : ForcedCut{};
  std::list<Residency> parts;
  Situation situation = situation_of(op, parts);
  Plan made = forced.elements_per_task > 0
                  ? forced_plan(situation, forced)
                  : plan(situation, signature.instance->experience(workload.elements, signature.placement.depth));
  const bool suits_a_batch = made.is_direct || is_short_on_cpus(situation, made);
  if (signature.context.is_ranks_share) set_borders_apart(made, workload);
  for (const std::shared_ptr<Storage>& storage : op.containers)
    storage->residency().carry(made.debt, made.pinning_debt);
  situation.data.clear();
  return {std::move(made), std::move(situation),
          forced.past_the_cache ? signature.operands.traffic_past_the_cache() : signature.traffic, forced.deal_to_kinds,
          suits_a_batch};
}

bool policy_places_small_tasks(const Placement& placement, const Plan& plan) {
  return !policy::is_active() && placement.teams.size() > 1 && !placement.has_fixed_split() && !plan.is_probe &&
         !plan.is_direct && !placement.workload.streams();
}

bool may_use_a_device(const Placement& placement, const Plan& plan) {
  if (placement.kinds == mask_of(Device::Cpu)) return false;
  return plan.team_of.empty() || placement.teams[plan.team_of.front()]->kind != Device::Cpu ||
         policy_places_small_tasks(placement, plan);
}

bool streams(const Operand& operand, const Placement& placement, const Plan& plan) {
  return placement.workload.streams() && may_use_a_device(placement, plan) &&
         operand.can_stream(placement.halos_stream);
}

bool scatters_data(const Placement& placement, const Plan& plan) {
  return plan.team_of.empty() || policy_places_small_tasks(placement, plan);
}

void note_plan(const Op& op, const Plan& plan) {
  const Placement& placement = op.signature->placement;
  const Operands& operands = op.signature->operands;
  ReadingHabit& outputs = op.signature->instance->experience(placement.workload.elements, placement.depth).outputs;
  const bool is_bound = placement.teams.size() == 1;
  KindMask kinds = 0;
  for (std::size_t team = 0; team < placement.teams.size(); ++team)
    if (plan.uses(team)) kinds |= mask_of(placement.teams[team]->kind);
  for (std::size_t index = 0; index < operands.all().size(); ++index) {
    const Operand& operand = operands.all()[index];
    Storage& storage = *op.containers[index];
    Residency& residency = storage.residency();
    if (placement.kinds == mask_of(Device::Cpu)) residency.note_host_use(operand.written);
    else residency.note_call(operand.written, is_bound, &outputs);
    if (operand.written) storage.written_by = kinds;
    // A stream leaves little behind on the device.
    if (streams(operand, placement, plan) || (operand.written && plan.team_of.empty()))
      residency.keep_on(mask_of_node(host_node), 0, storage.bytes());
    else note_shares(operands, operand, placement, plan, residency);
  }
}

} // namespace asterism::detail
