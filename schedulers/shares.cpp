#include "schedulers/shares.hpp"

#include "schedulers/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace asterism::detail {
namespace {

// The places for borders. They are few, so that noise in the models seldom changes a split.
class Steps {
public:
  explicit Steps(const Workload& workload) {
    extend(places_, workload.elements, tuning::share_steps, cut_step(workload, 4 * tuning::share_steps), Taper::None);
  }

  // Each team in turn takes all that it can finish in that time. The last border falls short if that is not enough.
  [[nodiscard]] Borders filled(const Situation& situation, const Estimates& estimates, Horizon horizon,
                               double seconds) const {
    Borders borders{0};
    for (const TeamModel& team : situation.teams) {
      const std::size_t first = borders.back();
      const auto in_time = [&](std::size_t last) {
        return last <= first || (!team.curve.empty() && estimates.of_share(team, first, last, horizon) <= seconds);
      };
      borders.push_back(*(std::ranges::partition_point(places_, in_time) - 1));
    }
    return borders;
  }

private:
  Cut places_{0};
};

// The shares with which the teams finish together, if that is sooner than `seconds`. Otherwise nothing.
Borders balanced(const Situation& situation, const Estimates& estimates, Horizon horizon, double seconds) {
  const Steps steps(situation.workload);
  Borders best;
  double low = 0;
  double high = seconds;
  while (high - low > high / 64) {
    const double trial = best.empty() ? high : (low + high) / 2;
    Borders borders = steps.filled(situation, estimates, horizon, trial);
    if (borders.back() == situation.workload.elements) {
      best = std::move(borders);
      high = trial;
    } else {
      low = trial;
    }
  }
  return best;
}

// The shares that the teams already hold of a container which is spread over them, or nothing.
Borders as_the_data_lies(const Situation& situation) {
  const auto spread = std::ranges::find_if(situation.data, [](const Datum& datum) {
    return datum.read && !datum.whole && datum.residency->stretches().size() > 1;
  });
  if (spread == situation.data.end()) return {};
  const Workload& workload = situation.workload;
  const std::size_t unit = workload.whole_planes ? workload.plane : 1;
  const std::size_t units = workload.elements / unit;
  const double units_per_byte = static_cast<double>(units) / static_cast<double>(spread->residency->bytes());
  auto stretches = spread->residency->stretches();
  Borders borders{0};
  for (const TeamModel& team : situation.teams) {
    std::size_t end = borders.back();
    for (; !team.curve.empty() && !stretches.empty() && (stretches[0].holders & mask_of_node(team.node)) != 0;
         stretches = stretches.subspan(1))
      end = static_cast<std::size_t>(std::llround(static_cast<double>(stretches[0].end) * units_per_byte)) * unit;
    borders.push_back(end);
  }
  return borders.back() == workload.elements ? borders : Borders{};
}

// Keeps the quickest of the shares that it is shown.
class Contest {
public:
  Contest(const Situation& situation, const Estimates& estimates, const Borders& previous, Horizon horizon)
      : estimates_(&estimates), previous_(&previous), horizon_(horizon) {
    double throughput = 0;
    for (std::size_t team = 0; team < situation.teams.size(); ++team) {
      if (situation.teams[team].curve.empty()) continue;
      enter(all_to(situation, team));
      throughput += 1 / least_time(situation, situation.teams[team]);
    }
    // Jobs keep the teams busy at less cost than sharing does.
    if (situation.jobs > 1) return;
    if (teams_at_work(previous) > 1) enter(previous);
    if (horizon == Horizon::ThisCall) enter(as_the_data_lies(situation));
    const double to_beat = score_ / tuning::sharing_margin - tuning::sharing;
    if (1 / throughput < to_beat - tuning::cpu_call) enter(balanced(situation, estimates, horizon, to_beat));
  }

  [[nodiscard]] const Borders& winner() const { return winner_; }

private:
  // Of the whole call, at the best rate that the team has for any part. It spares most calls the search for a balance.
  [[nodiscard]] double least_time(const Situation& situation, const TeamModel& team) const {
    const std::size_t elements = situation.workload.elements;
    const bool is_uniform = std::ranges::all_of(
        situation.data, [](const Datum& datum) { return !datum.whole && datum.residency->stretches().size() == 1; });
    return std::max(estimates_->computing(team, elements),
                    is_uniform ? estimates_->moving(team, 0, elements, horizon_) : 0);
  }

  void enter(const Borders& borders) {
    if (borders.empty()) return;
    const double score = estimates_->of_call(borders, horizon_) *
                         (teams_at_work(borders) > 1 ? tuning::sharing_margin : 1) /
                         (borders == *previous_ ? tuning::change_margin : 1);
    if (!winner_.empty() && score >= score_) return;
    winner_ = borders;
    score_ = score;
  }

  const Estimates* estimates_;
  const Borders* previous_;
  Horizon horizon_;
  Borders winner_;
  double score_ = 0;
};

} // namespace

// Weighted by size, so that a small container that the host keeps writing does not hold a large one back.
double debt_of(std::span<const Datum> data) {
  double weighted = 0;
  double bytes = 0;
  for (const Datum& datum : data) {
    if (!datum.read || datum.residency->is_anchored()) continue;
    weighted += datum.residency->debt * static_cast<double>(datum.residency->bytes());
    bytes += static_cast<double>(datum.residency->bytes());
  }
  return bytes > 0 ? weighted / bytes : 0;
}

Shares choose_shares(const Situation& situation, const Estimates& estimates, const Borders& previous) {
  const Contest quickest(situation, estimates, previous, Horizon::ThisCall);
  const Contest ideal(situation, estimates, previous, Horizon::LongRun);
  const double debt = debt_of(situation.data);
  const double staying = estimates.of_call(quickest.winner(), Horizon::ThisCall);
  const double moving = estimates.of_call(ideal.winner(), Horizon::ThisCall);
  const double settled = estimates.of_call(ideal.winner(), Horizon::LongRun);
  // What it moves now may have to move back, when the call's containers lie in different places.
  const double detour = staying - estimates.of_call(quickest.winner(), Horizon::LongRun);
  if (moving > staying + debt + std::max(detour, 0.0))
    return {quickest.winner(), debt + std::max(staying - settled, 0.0)};
  return {ideal.winner(), moving > settled ? 0 : debt};
}

Pinning weigh_pinning(const Situation& situation, double seconds) {
  double debt = 0;
  double price = 0;
  bool travels = false;
  for (const Datum& datum : situation.data) {
    travels |= datum.residency->is_anchored() || datum.residency->returns_to_host().value_or(false);
    if (datum.pinning_seconds == 0) continue;
    debt = price == 0 ? datum.residency->pinning_debt : std::min(debt, datum.residency->pinning_debt);
    price += datum.pinning_seconds;
  }
  const auto gains = [](const TeamModel& team) { return team.bus.pinned > team.bus.pageable && !team.is_cpu(); };
  if (price == 0 || !travels || std::ranges::none_of(situation.teams, gains)) return {false, debt};
  // A temporary is gone before it would gain.
  const bool have_lasted = debt > 0;
  Situation pinned = situation;
  for (Datum& datum : pinned.data) datum.pinned |= datum.pinning_seconds > 0;
  const Estimates estimates(pinned);
  const Borders no_previous;
  debt += static_cast<double>(tuning::calls_between_weighings) *
          std::max(seconds - estimates.of_call(Contest(pinned, estimates, no_previous, Horizon::LongRun).winner(),
                                               Horizon::LongRun),
                   0.0);
  return {have_lasted && debt >= price, debt};
}

Borders all_to(const Situation& situation, std::size_t team) {
  Borders borders(situation.teams.size() + 1, situation.workload.elements);
  std::fill_n(borders.begin(), team + 1, 0);
  return borders;
}

Borders fixed_borders(const Situation& situation) {
  const auto shares = situation.teams | std::views::transform(&TeamModel::fixed_share);
  const double whole = std::accumulate(shares.begin(), shares.end(), 0.0);
  const std::size_t elements = situation.workload.elements;
  const std::size_t step = cut_step(situation.workload, 1000);
  Borders borders{0};
  double so_far = 0;
  for (const double share : shares) {
    so_far += share;
    const double steps = so_far / whole * static_cast<double>(elements) / static_cast<double>(step);
    borders.push_back(so_far == whole ? elements
                                      : std::min(static_cast<std::size_t>(std::llround(steps)) * step, elements));
  }
  return borders;
}

} // namespace asterism::detail
