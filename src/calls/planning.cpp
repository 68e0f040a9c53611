#include "src/calls/planning.hpp"

#include "schedulers/policy.hpp"
#include "src/calls/backlog.hpp"
#include "src/calls/forecast.hpp"
#include "src/calls/instance.hpp"
#include "src/runtime/job.hpp"

#include <algorithm>
#include <list>
#include <utility>

namespace asterism::detail {
namespace {

bool is_busy(const Operand& operand) {
  Storage& storage = *operand.storage;
  return (storage.latest_call() && !storage.latest_call()->is_done()) ||
         storage.residency().missing_on(host_node, 0, storage.bytes()) > 0;
}

// The planner sees only this rank's part of a spread container, whose residency is kept in `parts`.
Situation situation_of(const RunningCall& running, const Operands& operands, const Placement& placement,
                       std::list<Residency>& parts) {
  Situation situation{placement.workload, {}, {}};
  situation.teams.reserve(placement.teams.size());
  for (const Team* team : placement.teams) {
    const bool is_cpu = team->kind == Device::Cpu;
    const auto of_its_kind = is_cpu ? 1 : std::ranges::count(placement.teams, team->kind, &Team::kind);
    situation.teams.push_back({team->node, is_cpu ? team->workers.size() : 1, team->bus, CostCurve(),
                               placement.fixed_shares[team->kind] / static_cast<double>(of_its_kind)});
  }
  running.meter.describe(situation);
  forecast(running, placement, situation);
  situation.data.reserve(operands.all().size());
  for (const Operand& operand : operands.all()) {
    Storage& storage = *operand.storage;
    storage.refresh_residency();
    const Residency* residency = &storage.residency();
    if (operand.is_spread)
      if (const ByteRange own = operands.share_of(operand, 0, placement.workload.elements); own.size() > 0)
        residency = &parts.emplace_back(residency->part(own.first, own.last));
    situation.data.push_back({residency, operand.read, operand.written, operand.is_needed_whole(),
                              storage.host().is_pinned(), storage.host().pinning_seconds()});
  }
  if (const Job* job = Job::current()) {
    situation.jobs = std::max<std::size_t>(runnable_jobs, 1);
    for (TeamModel& team : situation.teams) team.backlog = backlog_of(team.node, job->id);
    situation.data_is_busy = std::ranges::any_of(operands.all(), is_busy);
  }
  // Its function may wait for the caller to go on.
  situation.may_run_directly = !running.call.options.async && !running.folded;
  situation.may_deal = policy::is_active();
  return situation;
}

void note_shares(const Operands& operands, const Operand& operand, const Placement& placement, const Plan& plan) {
  Residency& residency = operand.storage->residency();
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

Plan plan_call(RunningCall& running, const Operands& operands, const Placement& placement, const ForcedCut& forced) {
  std::list<Residency> parts;
  Situation situation = situation_of(running, operands, placement, parts);
  const Workload& workload = placement.workload;
  Plan made;
  if (forced.elements_per_task == 0) {
    made = plan(situation, running.instance->experience(workload.elements, placement.depth));
  } else {
    made.cut = {0};
    extend_evenly(made.cut, workload.elements, forced.elements_per_task, workload);
    made.pieces = made.cut;
    for (std::size_t team = 0; forced.as_grains && workload.can_be_dealt() && team < situation.teams.size(); ++team)
      made.paces.push_back(unknown_pace(situation.teams[team], workload));
  }
  if (running.is_ranks_share) set_borders_apart(made, workload);
  running.meter.start(made, std::move(situation));
  return made;
}

bool policy_places_small_tasks(const Placement& placement, const Plan& plan) {
  return !policy::is_active() && placement.teams.size() > 1 && !placement.has_fixed_split() && !plan.is_probe &&
         !plan.is_direct && !placement.workload.streams();
}

bool scatters_data(const Placement& placement, const Plan& plan) {
  return plan.team_of.empty() || policy_places_small_tasks(placement, plan);
}

void note_plan(Instance& instance, const Operands& operands, const Placement& placement, const Plan& plan) {
  ReadingHabit& outputs = instance.experience(placement.workload.elements, placement.depth).outputs;
  const bool is_bound = placement.teams.size() == 1;
  KindMask kinds = 0;
  for (std::size_t team = 0; team < placement.teams.size(); ++team)
    if (plan.uses(team)) kinds |= mask_of(placement.teams[team]->kind);
  for (const Operand& operand : operands.all()) {
    Storage& storage = *operand.storage;
    Residency& residency = storage.residency();
    residency.carry(plan.debt, plan.pinning_debt);
    if (placement.kinds == mask_of(Device::Cpu)) residency.note_host_use(operand.written);
    else residency.note_call(operand.written, is_bound, &outputs);
    if (operand.written) storage.written_by = kinds;
    // A stream leaves little behind on the device.
    if (operand.streams || (operand.written && plan.team_of.empty()))
      residency.keep_on(mask_of_node(host_node), 0, storage.bytes());
    else note_shares(operands, operand, placement, plan);
  }
}

} // namespace asterism::detail
