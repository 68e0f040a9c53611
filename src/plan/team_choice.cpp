#include "src/plan/team_choice.hpp"

#include "schedulers/shares.hpp"
#include "schedulers/tuning.hpp"
#include "src/plan/lane_schedule.hpp"

#include <cmath>
#include <numeric>

namespace asterism::detail {
namespace {

struct BatchCost {
  double computing = 0;
  double queueing = 0;  // behind other jobs
  double arriving = 0;  // to bring the data from where it is now
  double recurring = 0; // the transfers that every like batch would need

  [[nodiscard]] double now() const { return in_the_long_run() + arriving; }
  [[nodiscard]] double in_the_long_run() const { return computing + queueing + recurring; }
};

double transfer_seconds(const TeamModel& team, const Datum& datum, std::size_t bytes) {
  return bytes == 0 ? 0 : tuning::transfer + real(bytes) / (datum.pinned ? team.bus.pinned : team.bus.pageable);
}

double call_seconds(const BatchSituation& situation, const CallProfile& profile, std::size_t team) {
  const double seconds = profile.seconds[team];
  if (!situation.teams[team].is_cpu()) return seconds;
  const std::size_t cores = std::min(worthwhile_parts(situation, profile.workload, seconds, 0), own_cores(situation));
  return seconds / real(cores) + std::log2(real(cores)) * tuning::lane_wait;
}

BatchCost cost_on(const BatchSituation& situation, std::size_t index) {
  const TeamModel& team = situation.teams[index];
  BatchCost cost{team.is_cpu() ? 0 : tuning::device_call, team.backlog};
  for (const BatchCall& call : situation.calls)
    cost.computing += call_seconds(situation, situation.profiles[call.profile], index);
  for (const Datum& datum : situation.data) {
    const Residency& place = *datum.residency;
    if (datum.read)
      (place.is_anchored() ? cost.recurring : cost.arriving) +=
          transfer_seconds(team, datum, place.missing_on(team.node, 0, place.bytes()));
    if (datum.written && !team.is_cpu() && place.returns_to_host().value_or(false))
      cost.recurring += transfer_seconds(team, datum, place.bytes());
  }
  return cost;
}

// As if each call went to the team that ends it soonest, or were shared among all.
double seconds_one_by_one(const BatchSituation& situation) {
  std::vector<Residency> places;
  places.reserve(situation.data.size());
  for (const Datum& datum : situation.data) places.push_back(*datum.residency);
  std::vector<double> alone(situation.teams.size());
  double total = 0;
  for (const BatchCall& call : situation.calls) {
    const CallProfile& profile = situation.profiles[call.profile];
    double speed = 0;
    for (std::size_t index = 0; index < alone.size(); ++index) {
      const TeamModel& team = situation.teams[index];
      alone[index] = call_seconds(situation, profile, index) + tuning::device_call;
      for (std::size_t use = 0; use < profile.uses.size(); ++use)
        if (const Residency& place = places[call.containers[use]]; profile.uses[use].read)
          alone[index] += transfer_seconds(team, situation.data[call.containers[use]],
                                           place.missing_on(team.node, 0, place.bytes()));
      speed += 1 / alone[index];
    }
    const auto best = std::ranges::min_element(alone);
    const double shared = 1 / speed + tuning::sharing + tuning::sharing_the_host;
    total += profile.folds_to_output || profile.workload.shares_memory ? *best : std::min(*best, shared);
    const unsigned node = situation.teams[static_cast<std::size_t>(best - alone.begin())].node;
    for (std::size_t use = 0; use < profile.uses.size(); ++use) {
      Residency& place = places[call.containers[use]];
      if (profile.uses[use].written) place.keep_on(mask_of_node(node), 0, place.bytes());
      else place.copy_to(node, 0, place.bytes());
    }
  }
  return total;
}

bool is_better_one_by_one(const BatchSituation& situation, std::size_t team, const BatchCost& cost, double least_now) {
  const auto is_long = [&](const CallProfile& profile) {
    return call_seconds(situation, profile, team) > tuning::longest_call_kept_from_a_policy;
  };
  if (!situation.policy_is_ours && std::ranges::any_of(situation.profiles, is_long)) return true;
  if (situation.teams.size() == 1) return false;
  // Probing would scatter the data of a loop, or take it off a GPU that has it for nothing.
  const auto is_worth_probing = [](const CallProfile& profile) {
    return profile.is_new && profile.workload.elements >= tuning::least_probed_work / profile.workload.work_per_element;
  };
  if (std::ranges::any_of(situation.profiles, is_worth_probing))
    return situation.calls.size() < tuning::least_calls_of_a_loop &&
           !(situation.is_gpu[team] && cost.arriving + cost.recurring == 0);
  return situation.jobs <= 1 &&
         tuning::sharing_margin * seconds_one_by_one(situation) < std::min(least_now, cost.in_the_long_run());
}

std::size_t count_within(double seconds, double each) {
  return static_cast<std::size_t>(std::clamp(seconds / each, 1.0, real(tuning::most_uses_of_a_schedule)));
}

} // namespace

// As with one call, the data moves to a faster team once staying has lost as much time as the move takes.
TeamChoice choose_team(const BatchSituation& situation, bool may_decline) {
  std::vector<BatchCost> costs;
  costs.reserve(situation.teams.size());
  for (std::size_t team = 0; team < situation.teams.size(); ++team) costs.push_back(cost_on(situation, team));
  const auto quickest = std::ranges::min_element(costs, {}, &BatchCost::now);
  const auto ideal = std::ranges::min_element(costs, {}, &BatchCost::in_the_long_run);
  const double debt = debt_of(situation.data);
  const double price = ideal->now() - quickest->now();
  const bool is_losing = tuning::batch_change_margin * ideal->in_the_long_run() < quickest->in_the_long_run();
  const auto chosen = is_losing && price <= debt ? ideal : quickest;

  const auto team = static_cast<std::size_t>(chosen - costs.begin());
  if (may_decline && is_better_one_by_one(situation, team, *chosen, quickest->now()))
    return {std::nullopt, chosen->computing, count_within(tuning::life_of_a_schedule, chosen->computing), debt};
  TeamChoice choice{team, chosen->computing, count_within(tuning::life_of_a_schedule, chosen->computing), debt / 2};
  // Other jobs change the picture all the time.
  if (situation.jobs > 1 && situation.teams.size() > 1)
    choice.uses = std::min(choice.uses, tuning::most_uses_in_a_farm);
  if (!is_losing) return choice;
  const double loss = quickest->in_the_long_run() - ideal->in_the_long_run();
  choice.uses = chosen == ideal ? 1 : std::min(choice.uses, count_within(price - debt, loss));
  choice.debt = chosen == ideal ? 0 : debt + real(choice.uses) * loss;
  return choice;
}

} // namespace asterism::detail
