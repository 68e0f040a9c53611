#include "schedulers/task_plans.hpp"

#include <algorithm>
#include <bit>

namespace asterism::detail {
namespace {

bool has_fixed_pieces(const Draft& draft) {
  return draft.workload.folds && draft.teams.size() == 1 && draft.teams[0].is_cpu();
}

void extend_for_cpus(const Draft& draft, Cut& cut, std::size_t last, std::size_t tasks) {
  const std::size_t places =
      std::min<std::size_t>(8 * tasks, 1024) * std::bit_floor(draft.workload.elements / (last - cut.back()));
  extend(cut, last, tasks, has_fixed_pieces(draft) ? fold_piece(draft.workload) : cut_step(draft.workload, places),
         tasks >= 4 * draft.teams.back().workers ? Taper::ToTheEnd : Taper::None);
}

// Cutting the containers anew costs more than a count that is a little off.
std::size_t steady(Draft& draft, std::size_t tasks) {
  const TeamModel& cpus = draft.teams.back();
  if (draft.estimates.is_unpredictable(cpus)) return tasks;
  std::size_t& before = draft.experience.cpu_tasks;
  if (before <= 2 * tasks && tasks <= 2 * before && (before >= cpus.workers || tasks < cpus.workers)) return before;
  return before = tasks;
}

// A share takes its part of the whole call's cut where that is fine enough, so that a moving border cuts few tiles
// anew.
void add_cpu_tasks(Draft& draft, std::size_t last) {
  const TeamModel& cpus = draft.teams.back();
  const std::size_t first = draft.plan.cut.back();
  Cut whole{0};
  extend_for_cpus(draft, whole, last, steady(draft, draft.estimates.task_count(cpus, 0, last)));
  const auto rest = std::ranges::upper_bound(whole, first);
  if (first == 0 || static_cast<std::size_t>(whole.end() - rest) >= 2 * cpus.workers)
    draft.plan.cut.insert(draft.plan.cut.end(), rest, whole.end());
  else extend_for_cpus(draft, draft.plan.cut, last, draft.estimates.task_count(cpus, first, last));
}

void add_device_tasks(Draft& draft, const TeamModel& device, std::size_t last) {
  const std::size_t first = draft.plan.cut.back();
  if (draft.workload.streams() && last - first > draft.workload.longest_task)
    return extend_evenly(draft.plan.cut, last, std::bit_floor(draft.workload.longest_task), draft.workload);
  // Only the quicker of two tasks counts, since the first may have to wake the device or load the kernel.
  const bool is_tried = draft.plan.is_probe && 4 * (last - first) <= draft.workload.elements;
  const std::size_t tasks = is_tried ? 2 : draft.estimates.task_count(device, first, last);
  extend(draft.plan.cut, last, tasks, cut_step(draft.workload, 512), Taper::None);
}

} // namespace

bool is_for_cpus_alone(const Draft& draft, const Borders& borders) {
  return draft.teams.back().is_cpu() && borders[draft.teams.size() - 1] == 0;
}

void make_tasks(Draft& draft, const Borders& borders) {
  const bool is_one_pass =
      !draft.workload.two_passes || !has_fixed_pieces(draft) || fold_piece(draft.workload) == draft.workload.elements;
  draft.plan.is_direct =
      is_for_cpus_alone(draft, borders) && is_one_pass && draft.estimates.runs_directly(draft.teams.back());
  draft.plan.cut = {0};
  for (std::size_t team = 0; team < draft.teams.size(); ++team) {
    if (borders[team] == borders[team + 1]) continue;
    if (draft.plan.is_direct) draft.plan.cut.push_back(draft.workload.elements);
    else if (draft.teams[team].is_cpu()) add_cpu_tasks(draft, borders[team + 1]);
    else add_device_tasks(draft, draft.teams[team], borders[team + 1]);
    draft.plan.team_of.resize(draft.plan.cut.size() - 1, team);
  }
  if (const TeamModel& first = draft.teams[draft.plan.team_of.front()]; draft.situation.jobs > 0 && !first.is_cpu())
    draft.plan.device_seconds =
        draft.estimates.of_share(first, 0, borders[draft.plan.team_of.front() + 1], Horizon::ThisCall) - first.backlog;
  draft.plan.pieces = {0};
  if (has_fixed_pieces(draft))
    extend_evenly(draft.plan.pieces, draft.workload.elements, fold_piece(draft.workload), draft.workload);
  else draft.plan.pieces = draft.plan.cut;
}

} // namespace asterism::detail
