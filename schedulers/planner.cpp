#include "schedulers/planner.hpp"

#include "schedulers/deal_plans.hpp"
#include "schedulers/shares.hpp"
#include "schedulers/task_plans.hpp"
#include "schedulers/tuning.hpp"

#include <algorithm>
#include <cmath>

namespace asterism::detail {
namespace {

class Planner : Draft {
public:
  Planner(Draft empty, bool has_overrun) : Draft(std::move(empty)), has_overrun_(has_overrun) {
    plan.output_returns = estimates.output_returns();
  }

  Plan run() && {
    if (std::ranges::any_of(teams, [](const TeamModel& team) { return team.fixed_share > 0; }))
      make_tasks(*this, fixed_borders(situation));
    else if (teams.size() == 1 || is_trivial() || is_too_short_for_a_busy_farm()) plan_without_choice();
    else if (std::ranges::all_of(teams, [](const TeamModel& team) { return team.curve.empty(); })) plan_new_function();
    else if (situation.is_only_predicted()) follow_prediction();
    else if (const std::optional<std::size_t> holder = untried_holder()) try_holder(*holder);
    else plan_known_function();
    return std::move(plan);
  }

private:
  // No device could even start in the time that this takes on the calling thread.
  [[nodiscard]] bool is_trivial() const {
    const TeamModel& cpus = teams.back();
    return cpus.is_cpu() && estimates.runs_directly(cpus) &&
           estimates.of_share(cpus, 0, workload.elements, Horizon::ThisCall) < tuning::device_call;
  }

  // Calls go to a device one at a time, while each core runs one of its own. A size whose few samples met new pages
  // would never come back to the CPUs, so smaller ones speak for it.
  [[nodiscard]] bool is_too_short_for_a_busy_farm() const {
    const TeamModel& cpus = teams.back();
    return situation.jobs > 1 && cpus.is_cpu() && !cpus.curve.empty() &&
           (holds_the_inputs(host_node) || std::ranges::none_of(situation.data, &Datum::read)) &&
           cpus.curve.seconds_at_best(real(workload.elements)) <
               real(std::min(situation.jobs, cpus.workers)) * tuning::device_task;
  }

  void plan_without_choice() {
    make_tasks(*this, all_to(situation, teams.size() - 1));
    plan.is_obvious = plan.is_direct && teams.back().curve.is_firm(real(workload.elements));
  }

  void plan_new_function() {
    plan.is_awaited = true;
    const std::optional<std::size_t> holder = holder_of_the_inputs();
    if (holder && !holds_the_inputs(host_node)) return make_tasks(*this, all_to(situation, *holder));
    Borders borders = all_to(situation, teams.size() - 1);
    if (!is_worth_probing()) return make_tasks(*this, borders);
    plan.is_probe = true;
    if (workload.can_be_dealt()) return deal_probes(*this);
    for (std::size_t team = 0; team + 1 < teams.size(); ++team) add_probe(situation, estimates, team, 0, borders);
    make_tasks(*this, borders);
  }

  // Dealing checks the prediction against the first chunks, and makes up for its errors.
  void follow_prediction() {
    plan.is_awaited = true;
    const auto [borders, debt] = choose_shares(situation, estimates, {});
    plan.debt = debt;
    const double seconds = estimates.of_call(borders, Horizon::ThisCall);
    experience.borders = borders;
    if (is_worth_checking(borders, seconds)) return deal_predicted_shares(*this, borders, seconds);
    make_tasks(*this, borders);
  }

  [[nodiscard]] bool is_worth_checking(const Borders& borders, double seconds) const {
    const bool is_shared = teams_at_work(borders) > 1;
    if (workload.streams()) return is_shared && is_worth_dealing(*this, seconds);
    const double worst = worst_seconds(borders);
    return worst > tuning::doubt_worth_checking * seconds && worst - seconds >= tuning::least_loss_worth_checking &&
           is_worth_dealing(*this, worst) && (is_shared || situation.jobs <= 1);
  }

  [[nodiscard]] double worst_seconds(const Borders& borders) const {
    double worst = 0;
    for (std::size_t team = 0; team < teams.size(); ++team)
      if (const std::size_t share = borders[team + 1] - borders[team]; share > 0)
        worst = std::max(worst, estimates.of_share(teams[team], borders[team], borders[team + 1], Horizon::ThisCall) +
                                    (teams[team].doubt - 1) * estimates.computing(teams[team], share));
    return worst;
  }

  void plan_known_function() {
    const Borders& previous = experience.borders;
    const bool recurs = previous.size() == teams.size() + 1 && previous.back() == workload.elements && fits(previous);
    auto [borders, debt] = choose_shares(situation, estimates, recurs ? previous : Borders{});
    plan.debt = debt;
    plan.reshapes = !previous.empty() && borders != previous && (!recurs || teams_at_work(previous) > 1);
    experience.borders = borders;

    const double seconds = estimates.of_call(borders, Horizon::ThisCall);
    if (situation.jobs > 1 && knows_every_team()) return make_tasks(*this, borders);
    if (has_overrun_ && is_for_cpus_alone(*this, borders) && seconds < tuning::least_dealt_call &&
        workload.can_be_dealt()) {
      plan.is_probe = true;
      return deal_probes(*this);
    }
    if (experience.calls % tuning::calls_between_weighings == 0) {
      const Pinning pinning = weigh_pinning(situation, estimates.of_call(borders, Horizon::LongRun));
      plan.pins = pinning.is_due;
      plan.pinning_debt = pinning.debt;
    }
    const std::optional<Probe> probe = experience.probes.due(situation, estimates, borders, seconds);
    const std::optional<std::size_t> tried = probe ? std::optional(probe->team) : std::nullopt;
    plan.is_probe = probe.has_value();
    plan.is_awaited = tried && experience.probes.is_early(situation, *tried);
    if (probe && probe->takes_all) return make_tasks(*this, all_to(situation, probe->team));
    const bool deals = tried || (situation.may_deal && teams_at_work(borders) > 1);
    if (deals && is_worth_dealing(*this, seconds)) return deal_shares(*this, borders, tried, seconds);
    if (tried) add_probe(situation, estimates, *tried, seconds, borders);
    make_tasks(*this, borders);
  }

  // Jobs of all sizes keep such models fresh, and a probe would drag a job's data to and fro.
  [[nodiscard]] bool knows_every_team() const {
    return std::ranges::all_of(teams, [&](const TeamModel& team) {
      return !team.curve.empty() && !team.curve.is_predicted() &&
             (team.is_cpu() || 16 * team.curve.largest_size() >= real(workload.elements));
    });
  }

  // The earlier call may have had another shape, or other teams.
  [[nodiscard]] bool fits(const Borders& borders) const {
    for (std::size_t team = 0; team < teams.size(); ++team)
      if ((workload.whole_planes && borders[team] % workload.plane != 0) ||
          (borders[team] < borders[team + 1] && teams[team].curve.empty()))
        return false;
    return true;
  }

  // Later calls probe in any case, once they have taken long enough.
  [[nodiscard]] bool is_worth_probing() const {
    const TeamModel& last = teams.back();
    const double guess = last.is_cpu() ? estimates.computing(last, workload.elements) : HUGE_VAL;
    return workload.elements >= tuning::least_probed_work / workload.work_per_element &&
           estimates.moving_wholes(teams.front()) < std::max(guess / 4, tuning::least_dealt_call);
  }

  // Nearly all of them.
  [[nodiscard]] bool holds_the_inputs(unsigned node) const {
    std::size_t bytes = 0;
    std::size_t missing = 0;
    for (const Datum& datum : situation.data) {
      if (!datum.read) continue;
      bytes += datum.residency->bytes();
      missing += datum.residency->missing_on(node, 0, datum.residency->bytes());
    }
    return missing < bytes / 8;
  }

  [[nodiscard]] std::optional<std::size_t> holder_of_the_inputs() const {
    for (std::size_t team = 0; team < teams.size(); ++team)
      if (!teams[team].is_cpu() && holds_the_inputs(teams[team].node)) return team;
    return std::nullopt;
  }

  // A guess from small pieces should not drive data off a device, when a short call would settle the matter.
  [[nodiscard]] std::optional<std::size_t> untried_holder() const {
    if (experience.tries_of_the_holder >= 3) return std::nullopt;
    const std::optional<std::size_t> holder = holder_of_the_inputs();
    if (!holder || teams[*holder].curve.empty()) return std::nullopt;
    const TeamModel& device = teams[*holder];
    const bool is_untried =
        experience.tries_of_the_holder > 0 || 2 * device.curve.largest_size() < real(workload.elements);
    return is_untried && estimates.computing(device, workload.elements) < tuning::longest_try ? holder : std::nullopt;
  }

  void try_holder(std::size_t holder) {
    ++experience.tries_of_the_holder;
    plan.is_awaited = true;
    make_tasks(*this, all_to(situation, holder));
  }

  bool has_overrun_;
};

} // namespace

bool Plan::uses(std::size_t team) const {
  return is_dealt() ? paces[team].workers > 0 && !paces[team].seconds_to_join
                    : team_of.empty() || std::ranges::binary_search(team_of, team);
}

// A stored model may be of other values, and so may the latest samples of a function that has lately overrun them.
// Planning for the worst goes on until it has cost as much as those overruns did.
Plan plan(Situation& situation, Experience& experience) {
  const bool is_first = experience.calls++ == 0;
  double& paid = experience.overruns_paid;
  paid = std::max(paid, situation.overruns - (is_first ? 0 : tuning::most_unpaid_overruns));
  const bool has_overrun = paid < situation.overruns;
  situation.outputs_return = experience.outputs.expects_read();
  situation.may_be_costly = (is_first && !situation.teams.back().curve.is_predicted()) || has_overrun;
  situation.ran_directly = experience.ran_directly;
  Plan made = Planner({situation, experience}, has_overrun).run();
  made.is_obvious |= made.is_direct && situation.jobs > 1;
  if (!made.is_probe) experience.ran_directly = made.is_direct;
  if (has_overrun) paid += made.is_dealt() ? tuning::least_dealt_call : tuning::probe;
  return made;
}

} // namespace asterism::detail
