#include "schedulers/probes.hpp"

#include "schedulers/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace asterism::detail {
namespace {

constexpr unsigned early_probes = 3;
// In a row: one warms the caches, and three move a median.
constexpr unsigned whole_calls = 4;
constexpr std::size_t smallest_part = 512;
constexpr std::size_t largest_part = 8;

// A sample of the CPUs is scaled up from their piece, latency and all. The quickest is so the nearest to the truth,
// unless the function has since become much costlier.
double hope_of(const Situation& situation, const TeamModel& team) {
  if (!team.is_cpu() || team.curve.empty()) return 1;
  const CostCurve::Spread spread = team.curve.spread(static_cast<double>(situation.workload.elements));
  return spread.latest > 16 * spread.quickest ? spread.latest : spread.quickest;
}

bool is_firm(const Situation& situation, const TeamModel& team) {
  return team.curve.is_firm(static_cast<double>(situation.workload.elements)) && hope_of(situation, team) > 0.25;
}

// Whether the team would gain anything if its kernels took no time at all.
bool could_help(const Situation& situation, const Estimates& estimates, const TeamModel& team, double seconds) {
  if (team.is_cpu() || seconds > tuning::least_dealt_call) return true;
  const bool may_be_pinned =
      std::ranges::any_of(situation.data, [](const Datum& datum) { return datum.pinning_seconds > 0; });
  const double moving = estimates.moving(team, 0, situation.workload.elements, Horizon::LongRun);
  return 2 * tuning::device_call + moving * (may_be_pinned ? team.bus.pageable / team.bus.pinned : 1) < seconds;
}

double cost_of_probe(const Situation& situation, const Estimates& estimates, const TeamModel& team, double seconds) {
  // However small the piece, it needs every whole() container.
  const double of_a_piece = tuning::probe + seconds / 10 + estimates.moving_wholes(team);
  if (situation.workload.elements > 1) return of_a_piece;
  if (team.is_cpu() && team.curve.empty()) return tuning::feared_slowness * seconds;
  return std::max(of_a_piece, estimates.of_share(team, 0, 1, Horizon::ThisCall));
}

// Only if that is quick, and moves no input that would otherwise stay where it is. The output may have to come back.
bool can_take_all(const Situation& situation, const Estimates& estimates, const TeamModel& team) {
  if (team.curve.empty()) return false;
  const std::size_t elements = situation.workload.elements;
  const double seconds = estimates.of_share(team, 0, elements, Horizon::ThisCall);
  double fetching_back = 0;
  for (const Datum& datum : situation.data)
    if (datum.written && !estimates.output_returns())
      fetching_back += static_cast<double>(datum.residency->bytes()) / team.bus.pageable;
  return seconds <= estimates.of_share(team, 0, elements, Horizon::LongRun) &&
         seconds * hope_of(situation, team) + fetching_back <= 2 * tuning::probe;
}

} // namespace

Probes::Idleness& Probes::of(const TeamModel& team) {
  const auto found = std::ranges::find(idle_, team.node, &Idleness::node);
  return found != idle_.end() ? *found : idle_.emplace_back(Idleness{team.node});
}

std::optional<Probe> Probes::due(const Situation& situation, const Estimates& estimates, const Borders& borders,
                                 double seconds) {
  if (std::exchange(surprises_, situation.surprises) != situation.surprises)
    for (Idleness& idle : idle_) idle.probes /= 2;
  std::optional<Probe> chosen;
  for (std::size_t index = 0; index < situation.teams.size(); ++index) {
    const TeamModel& team = situation.teams[index];
    Idleness& idle = of(team);
    if (borders[index] < borders[index + 1]) idle = {idle.node, 0, idle.probes};
    if (borders[index] < borders[index + 1] || !could_help(situation, estimates, team, seconds)) continue;
    idle.seconds += seconds;
    const double least = is_firm(situation, team) ? tuning::firm_patience : tuning::first_patience;
    const double patience = std::min(least * std::pow(2, idle.probes), tuning::most_patience);
    const double cost = cost_of_probe(situation, estimates, team, seconds);
    if (chosen || (idle.whole_calls_left == 0 && idle.seconds < patience * cost)) continue;
    chosen = Probe{index, can_take_all(situation, estimates, team)};
    if (idle.whole_calls_left == 0) idle = {idle.node, 0, idle.probes + 1, whole_calls};
    idle.whole_calls_left = chosen->takes_all ? idle.whole_calls_left - 1 : 0;
  }
  return chosen;
}

bool Probes::is_early(const Situation& situation, std::size_t team) const {
  const auto idle = std::ranges::find(idle_, situation.teams[team].node, &Idleness::node);
  return !is_firm(situation, situation.teams[team]) && idle->probes <= early_probes;
}

std::size_t least_probe(const TeamModel& team, const Workload& workload) {
  return std::min(static_cast<std::size_t>(team.curve.width()), workload.elements / largest_part);
}

void add_probe(const Situation& situation, const Estimates& estimates, std::size_t team, double seconds,
               Borders& borders) {
  const TeamModel& idle = situation.teams[team];
  const std::size_t elements = situation.workload.elements;
  const std::size_t step = cut_step(situation.workload, smallest_part);
  const auto range_of = [&](std::size_t size) {
    const std::size_t first = std::min(borders[team], (elements - size) / step * step);
    return std::pair(first, elements - first < size + step ? elements : first + size);
  };
  const auto is_quick = [&](std::size_t size) {
    const auto [first, last] = range_of(size);
    return estimates.of_share(idle, first, last, Horizon::ThisCall) * hope_of(situation, idle) <=
           std::max(seconds / 2, is_firm(situation, idle) ? tuning::probe : 2 * tuning::probe);
  };
  // A device gets it as two tasks.
  const std::size_t tasks = idle.is_cpu() ? 1 : 2;
  std::size_t size = std::min(tasks * step, elements);
  while (2 * size <= tasks * (elements / largest_part) &&
         (size < tasks * least_probe(idle, situation.workload) || (!idle.curve.empty() && is_quick(2 * size))))
    size *= 2;
  const auto [first, last] = range_of(size);
  for (std::size_t index = 1; index + 1 < borders.size(); ++index)
    borders[index] = index <= team ? std::min(borders[index], first) : std::max(borders[index], last);
}

} // namespace asterism::detail
