#include "schedulers/planner.hpp"

#include "schedulers/shares.hpp"
#include "schedulers/tuning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace asterism::detail {
namespace {

double real(std::size_t count) { return static_cast<double>(count); }

class Planner {
public:
  Planner(const Situation& situation, Experience& experience, bool has_overrun)
      : situation_(situation), workload_(situation.workload), teams_(situation.teams), experience_(experience),
        estimates_(situation), has_overrun_(has_overrun) {
    plan_.output_returns = estimates_.output_returns();
  }

  Plan run() && {
    if (std::ranges::any_of(teams_, [](const Team& team) { return team.fixed_share > 0; }))
      make_tasks(fixed_borders(situation_));
    else if (teams_.size() == 1 || is_trivial() || is_too_short_for_a_busy_farm()) plan_without_choice();
    else if (std::ranges::all_of(teams_, [](const Team& team) { return team.curve.empty(); })) plan_new_function();
    else if (situation_.is_only_predicted()) follow_prediction();
    else if (const std::optional<std::size_t> holder = untried_holder()) try_holder(*holder);
    else plan_known_function();
    return std::move(plan_);
  }

private:
  // No device could even start in the time that this takes on the calling thread.
  [[nodiscard]] bool is_trivial() const {
    const Team& cpus = teams_.back();
    return cpus.is_cpu() && estimates_.runs_directly(cpus) &&
           estimates_.of_share(cpus, 0, workload_.elements, Horizon::ThisCall) < tuning::device_call;
  }

  // Calls go to a device one at a time, while each core runs one of its own. A size whose few samples met new pages
  // would never come back to the CPUs, so smaller ones speak for it.
  [[nodiscard]] bool is_too_short_for_a_busy_farm() const {
    const Team& cpus = teams_.back();
    return situation_.jobs > 1 && cpus.is_cpu() && !cpus.curve.empty() &&
           (holds_the_inputs(host_node) || std::ranges::none_of(situation_.data, &Datum::read)) &&
           cpus.curve.seconds_at_best(real(workload_.elements)) <
               real(std::min(situation_.jobs, cpus.workers)) * tuning::device_task;
  }

  void plan_without_choice() {
    make_tasks(all_to(situation_, teams_.size() - 1));
    plan_.is_obvious = plan_.is_direct && teams_.back().curve.is_firm(real(workload_.elements));
  }

  void plan_new_function() {
    plan_.is_awaited = true;
    const std::optional<std::size_t> holder = holder_of_the_inputs();
    if (holder && !holds_the_inputs(host_node)) return make_tasks(all_to(situation_, *holder));
    Borders borders = all_to(situation_, teams_.size() - 1);
    if (!is_worth_probing()) return make_tasks(borders);
    plan_.is_probe = true;
    if (workload_.can_be_dealt()) return deal_probes();
    for (std::size_t team = 0; team + 1 < teams_.size(); ++team) add_probe(situation_, estimates_, team, 0, borders);
    make_tasks(borders);
  }

  // Dealing makes up for its errors. Idle teams are probed from the next call on.
  void follow_prediction() {
    plan_.is_awaited = true;
    const auto [borders, debt] = choose_shares(situation_, estimates_, {});
    plan_.debt = debt;
    const double seconds = estimates_.of_call(borders, Horizon::ThisCall);
    experience_.borders = borders;
    if (teams_at_work(borders) > 1 && is_worth_dealing(seconds) && !waits_mostly_for_a_bus(borders))
      return deal_predicted_shares(borders, seconds);
    make_tasks(borders);
  }

  // Transfers are predicted well, and a deal would hold back their results until its last chunk has ended.
  [[nodiscard]] bool waits_mostly_for_a_bus(const Borders& borders) const {
    for (std::size_t team = 0; team < teams_.size() && !workload_.streams(); ++team)
      if (borders[team] < borders[team + 1] &&
          estimates_.moving(teams_[team], borders[team], borders[team + 1], Horizon::ThisCall) >
              estimates_.computing(teams_[team], borders[team + 1] - borders[team]))
        return true;
    return false;
  }

  void plan_known_function() {
    const Borders& previous = experience_.borders;
    const bool recurs = previous.size() == teams_.size() + 1 && previous.back() == workload_.elements && fits(previous);
    auto [borders, debt] = choose_shares(situation_, estimates_, recurs ? previous : Borders{});
    plan_.debt = debt;
    plan_.reshapes = !previous.empty() && borders != previous && (!recurs || teams_at_work(previous) > 1);
    experience_.borders = borders;

    const double seconds = estimates_.of_call(borders, Horizon::ThisCall);
    if (situation_.jobs > 1 && knows_every_team()) return make_tasks(borders);
    if (has_overrun_ && is_for_cpus_alone(borders) && seconds < tuning::least_dealt_call && workload_.can_be_dealt()) {
      plan_.is_probe = true;
      return deal_probes();
    }
    if (experience_.calls % tuning::calls_between_weighings == 0) {
      const Pinning pinning = weigh_pinning(situation_, estimates_.of_call(borders, Horizon::LongRun));
      plan_.pins = pinning.is_due;
      plan_.pinning_debt = pinning.debt;
    }
    const std::optional<Probe> probe = experience_.probes.due(situation_, estimates_, borders, seconds);
    const std::optional<std::size_t> tried = probe ? std::optional(probe->team) : std::nullopt;
    plan_.is_probe = probe.has_value();
    plan_.is_awaited = tried && experience_.probes.is_early(situation_, *tried);
    if (probe && probe->takes_all) return make_tasks(all_to(situation_, probe->team));
    const bool deals = tried || (situation_.may_deal && teams_at_work(borders) > 1);
    if (deals && is_worth_dealing(seconds)) return deal_shares(borders, tried, seconds);
    if (tried) add_probe(situation_, estimates_, *tried, seconds, borders);
    make_tasks(borders);
  }

  // Jobs of all sizes keep such models fresh, and a probe would drag a job's data to and fro.
  [[nodiscard]] bool knows_every_team() const {
    return std::ranges::all_of(teams_, [&](const Team& team) {
      return !team.curve.empty() && !team.curve.is_predicted() &&
             (team.is_cpu() || 16 * team.curve.largest_size() >= real(workload_.elements));
    });
  }

  // The earlier call may have had another shape, or other teams.
  [[nodiscard]] bool fits(const Borders& borders) const {
    for (std::size_t team = 0; team < teams_.size(); ++team)
      if ((workload_.whole_planes && borders[team] % workload_.plane != 0) ||
          (borders[team] < borders[team + 1] && teams_[team].curve.empty()))
        return false;
    return true;
  }

  // Later calls probe in any case, once they have taken long enough.
  [[nodiscard]] bool is_worth_probing() const {
    const Team& last = teams_.back();
    const double guess = last.is_cpu() ? estimates_.computing(last, workload_.elements) : HUGE_VAL;
    return workload_.elements >= tuning::least_probed_work / workload_.work_per_element &&
           estimates_.moving_wholes(teams_.front()) < std::max(guess / 4, tuning::least_dealt_call);
  }

  // Nearly all of them.
  [[nodiscard]] bool holds_the_inputs(unsigned node) const {
    std::size_t bytes = 0;
    std::size_t missing = 0;
    for (const Datum& datum : situation_.data) {
      if (!datum.read) continue;
      bytes += datum.whereabouts->bytes();
      missing += datum.whereabouts->missing_on(node, 0, datum.whereabouts->bytes());
    }
    return missing < bytes / 8;
  }

  [[nodiscard]] std::optional<std::size_t> holder_of_the_inputs() const {
    for (std::size_t team = 0; team < teams_.size(); ++team)
      if (!teams_[team].is_cpu() && holds_the_inputs(teams_[team].node)) return team;
    return std::nullopt;
  }

  // A guess from small pieces should not drive data off a device, when a short call would settle the matter.
  [[nodiscard]] std::optional<std::size_t> untried_holder() const {
    if (experience_.tries_of_the_holder >= 3) return std::nullopt;
    const std::optional<std::size_t> holder = holder_of_the_inputs();
    if (!holder || teams_[*holder].curve.empty()) return std::nullopt;
    const Team& device = teams_[*holder];
    const bool is_untried =
        experience_.tries_of_the_holder > 0 || 2 * device.curve.largest_size() < real(workload_.elements);
    return is_untried && estimates_.computing(device, workload_.elements) < tuning::longest_try ? holder : std::nullopt;
  }

  void try_holder(std::size_t holder) {
    ++experience_.tries_of_the_holder;
    plan_.is_awaited = true;
    make_tasks(all_to(situation_, holder));
  }

  [[nodiscard]] bool is_worth_dealing(double seconds) const {
    return workload_.can_be_dealt() && seconds >= tuning::least_dealt_call && travels_freely(seconds);
  }

  // Dealing scatters the data. That is no loss if it goes back to the host anyway, or if the work dwarfs the transfers.
  [[nodiscard]] bool travels_freely(double seconds) const {
    const auto is_visiting = [&](const Datum& datum) {
      const Whereabouts& place = *datum.whereabouts;
      const bool comes = place.is_anchored() && place.missing_on(host_node, 0, place.bytes()) == 0;
      return (!datum.read || comes) && (!datum.written || estimates_.output_returns());
    };
    const auto moves_cheaply = [&](const Team& team) {
      return estimates_.moving_everything(team) < tuning::cheap_moving * seconds;
    };
    return workload_.streams() || std::ranges::all_of(situation_.data, is_visiting) ||
           std::ranges::all_of(teams_, moves_cheaply);
  }

  void make_grains(std::size_t wanted, Taper taper) {
    const std::size_t count = std::clamp(std::bit_floor(wanted), tuning::fewest_grains, tuning::most_grains);
    plan_.cut = {0};
    if (workload_.streams()) extend_evenly(plan_.cut, workload_.elements, workload_.elements / 256, workload_);
    else extend(plan_.cut, workload_.elements, count, cut_step(workload_, 32 * count), taper);
    plan_.pieces = plan_.cut;
  }

  // Devices start at the front and CPUs at the end, so that the data comes to lie as later calls will want it.
  void deal_probes() {
    make_grains(std::min<std::size_t>((workload_.elements >> 20) * workload_.work_per_element, 128), Taper::ToBothEnds);
    // One core may be thousands of times slower than a GPU.
    for (int refinement = 0; refinement < 2 && teams_.back().is_cpu() && !workload_.streams(); ++refinement) {
      plan_.cut.pop_back();
      extend(plan_.cut, workload_.elements, 3, cut_step(workload_, 1 << 16), Taper::ToTheEnd);
    }
    plan_.pieces = plan_.cut;
    for (const Team& team : teams_) {
      plan_.hands.push_back(unknown_hand(team, workload_));
      plan_.hands.back().from_the_end = team.is_cpu();
    }
    experience_.borders = {0};
  }

  // All start at the front, so that they meet the same costs and their speeds can be compared.
  void deal_shares(const Borders& borders, std::optional<std::size_t> tried, double seconds) {
    const auto wanted = static_cast<std::size_t>(seconds / tuning::dealt_grain);
    if (wanted > 3 * experience_.grains || 3 * wanted < experience_.grains) experience_.grains = wanted;
    make_grains(experience_.grains, Taper::ToTheEnd);
    for (std::size_t index = 0; index < teams_.size(); ++index) {
      const Team& team = teams_[index];
      const std::size_t share = borders[index + 1] - borders[index];
      if (share > 0) plan_.hands.push_back(known_hand(team, borders[index], borders[index + 1]));
      else plan_.hands.push_back(index == tried ? unknown_hand(team, workload_) : Hand{.workers = 0});
      // That is where the small grains are.
      plan_.hands.back().from_the_end = index == tried;
    }
    experience_.borders = teams_at_work(borders) > 1 ? borders : Borders{0};
  }

  // Each grain is a new tile and a transfer of its own, so they are few. The CPUs come from the end to meet the
  // devices.
  void deal_predicted_shares(const Borders& borders, double seconds) {
    if (workload_.streams()) return deal_shares(borders, std::nullopt, seconds);
    const auto of_a_worker = static_cast<std::size_t>(std::clamp(seconds / tuning::first_grain, 4.0, 32.0));
    const std::size_t of_all_cores = std::min(of_a_worker * teams_.back().workers, tuning::most_grains / 4);
    // If the device proves slow, single cores must be able to take them.
    const std::size_t of_a_device =
        std::clamp(static_cast<std::size_t>(2 * seconds / tuning::first_grain), of_a_worker, of_all_cores);
    plan_.cut = {0};
    for (std::size_t index = 0; index < teams_.size(); ++index) {
      const Team& team = teams_[index];
      const std::size_t share = borders[index + 1] - borders[index];
      plan_.hands.push_back(share > 0 ? known_hand(team, borders[index], borders[index + 1]) : Hand{.workers = 0});
      if (share == 0) continue;
      Hand& hand = plan_.hands.back();
      hand.from_the_end = team.is_cpu();
      hand.grows = !team.is_cpu();
      hand.largest_chunk = std::min(hand.largest_chunk, share / 4);
      const std::size_t grains = team.is_cpu() ? of_all_cores : of_a_device;
      extend(plan_.cut, borders[index + 1], grains, cut_step(workload_, 8 * grains * (workload_.elements / share)),
             Taper::None);
    }
    plan_.pieces = plan_.cut;
  }

  // A costly region can hide in a large chunk, so a device's are no larger than it needs to run well.
  [[nodiscard]] Hand known_hand(const Team& team, std::size_t first, std::size_t last) const {
    const std::size_t share = last - first;
    const double seconds = estimates_.of_share(team, first, last, Horizon::ThisCall);
    Hand hand{team.workers, !team.is_cpu(), seconds * real(team.workers) / real(share)};
    if (team.is_cpu() || workload_.streams()) return hand;
    const auto runs_well = [&](std::size_t chunks) {
      return real(chunks) * (estimates_.computing(team, share / chunks) + 3 * tuning::device_task) < 1.1 * seconds;
    };
    std::size_t chunks = 1;
    while (chunks < 128 && 2 * chunks <= share && runs_well(2 * chunks)) chunks *= 2;
    hand.largest_chunk = share / chunks;
    return hand;
  }

  void make_tasks(const Borders& borders) {
    const bool is_one_pass =
        !workload_.two_passes || !has_fixed_pieces() || fold_piece(workload_) == workload_.elements;
    plan_.is_direct = is_for_cpus_alone(borders) && is_one_pass && estimates_.runs_directly(teams_.back());
    plan_.cut = {0};
    for (std::size_t team = 0; team < teams_.size(); ++team) {
      if (borders[team] == borders[team + 1]) continue;
      if (plan_.is_direct) plan_.cut.push_back(workload_.elements);
      else if (teams_[team].is_cpu()) add_cpu_tasks(borders[team + 1]);
      else add_device_tasks(teams_[team], borders[team + 1]);
      plan_.team_of.resize(plan_.cut.size() - 1, team);
    }
    if (const Team& first = teams_[plan_.team_of.front()]; situation_.jobs > 0 && !first.is_cpu())
      plan_.device_seconds =
          estimates_.of_share(first, 0, borders[plan_.team_of.front() + 1], Horizon::ThisCall) - first.backlog;
    plan_.pieces = {0};
    const std::size_t shared_pieces = plan_.is_direct ? estimates_.shared_pieces() : 1;
    plan_.is_shared = shared_pieces > 1;
    if (has_fixed_pieces()) extend_evenly(plan_.pieces, workload_.elements, fold_piece(workload_), workload_);
    else if (plan_.is_shared)
      extend(plan_.pieces, workload_.elements, shared_pieces, cut_step(workload_, 4 * shared_pieces), Taper::None);
    else plan_.pieces = plan_.cut;
  }

  [[nodiscard]] bool is_for_cpus_alone(const Borders& borders) const {
    return teams_.back().is_cpu() && borders[teams_.size() - 1] == 0;
  }

  [[nodiscard]] bool has_fixed_pieces() const { return workload_.folds && teams_.size() == 1 && teams_[0].is_cpu(); }

  // A share takes its part of the whole call's cut where that is fine enough, so that a moving border cuts few tiles
  // anew.
  void add_cpu_tasks(std::size_t last) {
    const Team& cpus = teams_.back();
    const std::size_t first = plan_.cut.back();
    Cut whole{0};
    extend_for_cpus(whole, last, steady(estimates_.task_count(cpus, 0, last)));
    const auto rest = std::ranges::upper_bound(whole, first);
    if (first == 0 || static_cast<std::size_t>(whole.end() - rest) >= 2 * cpus.workers)
      plan_.cut.insert(plan_.cut.end(), rest, whole.end());
    else extend_for_cpus(plan_.cut, last, estimates_.task_count(cpus, first, last));
  }

  void extend_for_cpus(Cut& cut, std::size_t last, std::size_t tasks) const {
    const std::size_t places =
        std::min<std::size_t>(8 * tasks, 1024) * std::bit_floor(workload_.elements / (last - cut.back()));
    extend(cut, last, tasks, has_fixed_pieces() ? fold_piece(workload_) : cut_step(workload_, places),
           tasks >= 4 * teams_.back().workers ? Taper::ToTheEnd : Taper::None);
  }

  // Cutting the containers anew costs more than a count that is a little off.
  std::size_t steady(std::size_t tasks) {
    const Team& cpus = teams_.back();
    if (estimates_.is_unpredictable(cpus)) return tasks;
    std::size_t& before = experience_.cpu_tasks;
    if (before <= 2 * tasks && tasks <= 2 * before && (before >= cpus.workers || tasks < cpus.workers)) return before;
    return before = tasks;
  }

  void add_device_tasks(const Team& device, std::size_t last) {
    const std::size_t first = plan_.cut.back();
    if (workload_.streams() && last - first > workload_.longest_task)
      return extend_evenly(plan_.cut, last, std::bit_floor(workload_.longest_task), workload_);
    // Only the quicker of two tasks counts, since the first may have to wake the device or load the kernel.
    const bool is_tried = plan_.is_probe && 4 * (last - first) <= workload_.elements;
    const std::size_t tasks = is_tried ? 2 : estimates_.task_count(device, first, last);
    extend(plan_.cut, last, tasks, cut_step(workload_, 512), Taper::None);
  }

  const Situation& situation_;
  const Workload& workload_;
  const std::vector<Team>& teams_;
  Experience& experience_;
  Estimates estimates_;
  bool has_overrun_;
  Plan plan_;
};

} // namespace

Hand unknown_hand(const Team& team, const Workload& workload) {
  if (team.is_cpu() || workload.streams()) return {team.workers, !team.is_cpu()};
  return {
      .is_device = true, .largest_chunk = std::max(least_probe(team, workload), workload.elements / 64), .grows = true};
}

bool Plan::uses(std::size_t team) const {
  return is_dealt() ? hands[team].workers > 0 : team_of.empty() || std::ranges::binary_search(team_of, team);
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
  Plan made = Planner(situation, experience, has_overrun).run();
  made.is_obvious |= made.is_direct && situation.jobs > 1;
  if (!made.is_probe) experience.ran_directly = made.is_direct;
  if (has_overrun) paid += made.is_dealt() ? tuning::least_dealt_call : tuning::probe;
  return made;
}

} // namespace asterism::detail
