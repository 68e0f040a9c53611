#include "src/cluster/balancer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace asterism::detail {
namespace {

using ByRank = Balancer::ByRank;

constexpr std::size_t most_periods = 64;
// Less than this is never evened out.
constexpr double least_imbalance = 0.06;
constexpr double striking_imbalance = 0.3;

constexpr double seconds_to_plan_anew = 1e-3;
constexpr double seconds_to_send_a_byte = 1e-9;
// A move is expected to go on paying for this many times as long as the imbalance has lasted.
constexpr double periods_ahead = 4;

constexpr double least_gain = 0.5;
constexpr int most_failed_moves = 3;
// The borders then rest, and each time for longer, until some move evens the work out.
constexpr double growth_of_a_rest = 4;
constexpr double limit_of_the_least_rest = 256;
constexpr double longest_over_least_rest = 64;
// The first after a move also bring the rows.
constexpr int slow_periods_before_doubt = 4;
constexpr int most_measurements = 8;
constexpr double least_part_to_measure = 0.1; // of a rank's first share
constexpr double least_slowness_to_be_left_out = 8;

// How far chance is taken to put a rank's time off in one period. Even work should stay where it is on a busy machine
// too, so the first move takes more, unless it replaces a guess.
constexpr double noise_before_a_move = 0.8;
constexpr double least_noise = 0.2;
constexpr double most_noise = 3.2;
constexpr double part_of_the_noise_left_after_a_calm_period = 0.995;

ByRank normalised(ByRank values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value /= sum;
  return values;
}

// The greatest fraction of the rows that one rank sends or receives.
double most_moved(const ByRank& from, const ByRank& to) {
  double most = 0;
  double shift = 0;
  for (std::size_t rank = 0; rank < from.size(); ++rank) {
    const double next = shift + to[rank] - from[rank];
    most = std::max(most, std::min(std::abs(shift) + std::abs(next), from[rank] + to[rank]));
    shift = next;
  }
  return most;
}

// Goes only so far that the rows which are new to a rank take no more than half of its spare memory.
ByRank within_memory(const ByRank& from, ByRank to, double bytes, const ByRank& spare_bytes) {
  double part = 1;
  double shift = 0;
  for (std::size_t rank = 0; rank < from.size(); ++rank) {
    const double next = shift + to[rank] - from[rank];
    const double new_bytes = (std::max(-shift, 0.0) + std::max(next, 0.0)) * bytes;
    if (new_bytes >= 1) part = std::min(part, spare_bytes[rank] / 2 / new_bytes);
    shift = next;
  }
  for (std::size_t rank = 0; rank < from.size(); ++rank) to[rank] = from[rank] + part * (to[rank] - from[rank]);
  return to;
}

} // namespace

Balancer::Balancer(ByRank speeds)
    : guessed_speeds_(normalised(std::move(speeds))), speeds_(guessed_speeds_), shares_(speeds_),
      measurements_left_(std::ranges::min(speeds_) < std::ranges::max(speeds_) ? most_measurements : 0),
      noise_(measurements_left_ > 0 ? least_noise : noise_before_a_move) {}

bool Balancer::expects_a_move() const {
  if (has_moved_) return noise_ <= 2 * least_noise && periods_.size() < most_periods / 2;
  return !periods_.empty() && periods_.size() < most_periods / 2 && imbalance(periods_.front()) > striking_imbalance;
}

double Balancer::even_seconds(const ByRank& seconds) const {
  return std::inner_product(seconds.begin(), seconds.end(), speeds_.begin(), 0.0);
}

double Balancer::imbalance(const ByRank& seconds) const {
  return std::ranges::max(seconds) / even_seconds(seconds) - 1;
}

// The slowest of many ranks lies farther from their mean.
double Balancer::imbalance_by_chance(std::size_t periods) const {
  return noise_ * static_cast<double>(std::bit_width(shares_.size())) / static_cast<double>(periods);
}

ByRank Balancer::usual_seconds(std::size_t periods) const {
  ByRank sum(shares_.size());
  ByRank longest(shares_.size());
  for (std::size_t period = 0; period < periods; ++period) {
    for (std::size_t rank = 0; rank < sum.size(); ++rank) {
      sum[rank] += std::min(longest[rank], periods_[period][rank]);
      longest[rank] = std::max(longest[rank], periods_[period][rank]);
    }
  }
  return sum;
}

// A rank's work is its time multiplied by its speed.
WorkProfile Balancer::profile_for(const ByRank& seconds) const {
  const double even = even_seconds(seconds);
  ByRank work(shares_.size());
  for (std::size_t rank = 0; rank < work.size(); ++rank)
    work[rank] = speeds_[rank] * std::max(seconds[rank], even / 1000);
  return profile_.refitted(shares_, normalised(std::move(work)));
}

ByRank Balancer::evened_shares(const ByRank& seconds) const {
  const double even = even_seconds(seconds);
  ByRank wanted(shares_.size());
  for (std::size_t rank = 0; rank < wanted.size(); ++rank)
    wanted[rank] = speeds_[rank] * std::max(seconds[rank] + gain_ * (even - seconds[rank]), seconds[rank] / 16);
  return normalised(profile_for(seconds).rows_for(normalised(std::move(wanted))));
}

// What a GPU is worth in cores may be far from the guess, and would take many moves to find. A kind goes by its middle
// rank, since the rows of another may be costly.
void Balancer::measure_kinds(const ByRank& seconds) {
  std::map<double, ByRank> speeds_of_kinds;
  for (std::size_t rank = 0; rank < seconds.size(); ++rank)
    speeds_of_kinds[guessed_speeds_[rank]].push_back(shares_[rank] / seconds[rank]);
  for (auto& [guess, of_kind] : speeds_of_kinds) std::ranges::sort(of_kind);
  for (std::size_t rank = 0; rank < seconds.size(); ++rank) {
    const ByRank& of_kind = speeds_of_kinds[guessed_speeds_[rank]];
    speeds_[rank] = of_kind[of_kind.size() / 2];
  }
  speeds_ = normalised(std::move(speeds_));
}

// Ranks that add next to nothing still cost the others their messages, and a GPU its batches.
void Balancer::leave_out_slow_kinds(double bytes, const ByRank& spare_bytes) {
  ByRank kept = speeds_;
  const double fastest = std::ranges::max(speeds_);
  std::ranges::replace_if(kept, [&](double speed) { return least_slowness_to_be_left_out * speed < fastest; }, 0.0);
  if (kept == speeds_ || std::accumulate(kept.begin(), kept.end(), 0.0) < 1 - least_imbalance) return;
  kept = normalised(std::move(kept));
  if (most_moved(within_memory(shares_, kept, bytes, spare_bytes), kept) > 1e-9) return;
  speeds_ = std::move(kept);
}

// A kind's rows may have been costly rather than it slow, or the work may have changed.
bool Balancer::doubts_measured_speeds(double seconds_a_call) {
  const bool is_slow = expected_seconds_a_call_ > 0 && seconds_a_call > 2 * expected_seconds_a_call_;
  slow_periods_ = is_slow ? slow_periods_ + 1 : 0;
  return slow_periods_ >= slow_periods_before_doubt && measurements_left_ > 0;
}

// Only a rank that has rows can be measured.
void Balancer::prepare_to_measure(double bytes, const ByRank& spare_bytes) {
  ByRank wanted(shares_.size());
  for (std::size_t rank = 0; rank < shares_.size(); ++rank)
    wanted[rank] = std::max(shares_[rank], guessed_speeds_[rank] * least_part_to_measure);
  shares_ = within_memory(shares_, normalised(std::move(wanted)), bytes, spare_bytes);
  // These count if the measurement fails.
  speeds_ = guessed_speeds_;
  expected_seconds_a_call_ = 0;
  measures_next_ = true;
  before_latest_move_.reset();
  end_rest();
  periods_.clear();
}

void Balancer::move(ByRank usual, std::size_t calls, double bytes, const ByRank& spare_bytes) {
  // Other programs slow each rank in turn, and borders that followed every slight imbalance would never rest.
  const double next_noise = imbalance(usual) > striking_imbalance ? noise_ / 2 : 2 * noise_;
  noise_ = has_moved_ ? std::clamp(next_noise, least_noise, most_noise) : least_noise;
  const bool measures = std::exchange(measures_next_, false) && measurements_left_ > 0 && std::ranges::min(usual) > 0 &&
                        std::ranges::min(shares_) > 0;
  if (measures) {
    measure_kinds(usual);
    expected_seconds_a_call_ = even_seconds(periods_.front()) / static_cast<double>(calls);
    if (--measurements_left_ > 0) leave_out_slow_kinds(bytes, spare_bytes);
  }
  ByRank wanted = measures ? speeds_ : evened_shares(usual);
  profile_ = measures ? WorkProfile() : profile_for(usual);
  shares_ = within_memory(shares_, std::move(wanted), bytes, spare_bytes);
  before_latest_move_ = measures ? std::nullopt : std::optional(std::move(usual));
  has_moved_ = true;
  periods_.clear();
}

void Balancer::judge_latest_move(const ByRank& before, const ByRank& after) {
  const double even_before = even_seconds(before);
  const double even_after = even_seconds(after);
  if (even_after <= 0) return;
  double squares = 0;
  double products = 0;
  for (std::size_t rank = 0; rank < before.size(); ++rank) {
    if (speeds_[rank] == 0) continue;
    const double error = before[rank] / even_before - 1;
    squares += error * error;
    products += error * (after[rank] / even_after - 1);
  }
  if (squares == 0) return;
  // The part of the error that is left, which is negative if the move went too far.
  const double left = std::min(products / squares, 0.5);
  gain_ = std::clamp(gain_ / (1 - left), least_gain, 1.0);

  const bool has_helped = imbalance(after) < 0.8 * imbalance(before);
  if (has_helped && imbalance(after) < striking_imbalance) least_rest_ = 1;
  failed_moves_ = has_helped ? 0 : failed_moves_ + 1;
  // No border may suit, as when one row is most of the work.
  if (failed_moves_ >= most_failed_moves) rest_ = {after};
}

// The moves may only have failed because the work kept ahead of them, or because of a passing disturbance.
bool Balancer::has_rested_enough(const Rest& rest) const {
  if (rest.periods < least_rest_) return false;
  const ByRank now = usual_seconds(2);
  const double even_then = even_seconds(rest.seconds);
  const double even_now = even_seconds(now);
  for (std::size_t rank = 0; even_now > 0 && rank < now.size(); ++rank) {
    const auto [less, more] = std::minmax({rest.seconds[rank] / even_then, now[rank] / even_now});
    if (more - less > striking_imbalance * std::max(less, 1.0)) return true;
  }
  return rest.periods >= longest_over_least_rest * least_rest_;
}

void Balancer::end_rest() {
  if (std::exchange(rest_, std::nullopt))
    least_rest_ = std::min(least_rest_ * growth_of_a_rest, limit_of_the_least_rest);
  failed_moves_ = 0;
  gain_ = 1;
}

bool Balancer::observe(ByRank seconds, std::size_t calls, double bytes, const std::function<ByRank()>& spare_bytes) {
  if (even_seconds(seconds) <= 0) return false;
  if (doubts_measured_speeds(std::ranges::max(seconds) / static_cast<double>(calls))) {
    prepare_to_measure(bytes, spare_bytes());
    return true;
  }
  periods_.push_front(std::move(seconds));
  if (periods_.size() > most_periods) {
    periods_.pop_back();
    if (has_moved_) noise_ = std::max(noise_ * part_of_the_noise_left_after_a_calm_period, least_noise);
  }
  if (periods_.size() == 2 && before_latest_move_) judge_latest_move(*before_latest_move_, usual_seconds(2));
  if (rest_) {
    ++rest_->periods;
    if (!has_rested_enough(*rest_)) return false;
    end_rest();
  }

  for (std::size_t periods = 2; periods <= periods_.size(); periods *= 2) {
    ByRank usual = usual_seconds(periods);
    // Different ranks may have had all of the work in turn.
    if (even_seconds(usual) <= 0) continue;
    const double excess = imbalance(usual);
    if (measures_next_ && has_moved_) {
      move(std::move(usual), calls, bytes, spare_bytes());
      return true;
    }
    if (excess < least_imbalance + imbalance_by_chance(periods)) continue;
    const double cost =
        seconds_to_plan_anew + most_moved(shares_, evened_shares(usual)) * bytes * seconds_to_send_a_byte;
    if (periods_ahead * excess * even_seconds(usual) < cost) continue;
    move(std::move(usual), calls, bytes, spare_bytes());
    return true;
  }
  return false;
}

} // namespace asterism::detail
