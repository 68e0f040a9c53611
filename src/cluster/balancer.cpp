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

constexpr double seconds_to_plan_anew = 1e-3;
constexpr double seconds_to_send_a_byte = 1e-9;
// A move is expected to go on paying for this many times as long as the imbalance has lasted.
constexpr double periods_ahead = 4;

constexpr double least_gain = 0.5;
constexpr int most_failed_moves = 3;
// The first after a move also bring the rows.
constexpr int slow_periods_before_doubt = 4;

// The imbalance that chance may bring about. The slowest of many ranks lies farther from their mean.
double noise_of(std::size_t ranks, std::size_t periods) {
  return 0.2 * static_cast<double>(std::bit_width(ranks)) / static_cast<double>(periods);
}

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

Balancer::Balancer(ByRank speeds) : speeds_(normalised(std::move(speeds))), shares_(speeds_) {}

bool Balancer::has_moved_lately() const { return has_moved_ && periods_.size() < most_periods / 2; }

double Balancer::even_seconds(const ByRank& seconds) const {
  return std::inner_product(seconds.begin(), seconds.end(), speeds_.begin(), 0.0);
}

double Balancer::imbalance(const ByRank& seconds) const {
  return std::ranges::max(seconds) / even_seconds(seconds) - 1;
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

// A rank's work is its time multiplied by its speed, and is taken to lie evenly over its rows.
ByRank Balancer::evened_shares(const ByRank& seconds) const {
  const double even = even_seconds(seconds);
  ByRank work(shares_.size());
  ByRank wanted(shares_.size());
  for (std::size_t rank = 0; rank < work.size(); ++rank) {
    work[rank] = speeds_[rank] * std::max(seconds[rank], even / 1000);
    wanted[rank] = speeds_[rank] * std::max(seconds[rank] + gain_ * (even - seconds[rank]), seconds[rank] / 16);
  }
  work = normalised(std::move(work));
  wanted = normalised(std::move(wanted));

  ByRank shares(shares_.size());
  std::size_t giver = 0;
  double left = work[0];
  for (std::size_t rank = 0; rank < shares.size(); ++rank) {
    for (double lacking = wanted[rank]; lacking > 0 && giver < work.size();) {
      const double taken = std::min(lacking, left);
      if (taken > 0) shares[rank] += shares_[giver] * taken / work[giver];
      lacking -= taken;
      left -= taken;
      if (left <= 0 && ++giver < work.size()) left = work[giver];
    }
  }
  return normalised(std::move(shares));
}

// What a GPU is worth in cores may be far from the guess, and would take many moves to find. A kind goes by its middle
// rank, since the rows of another may be costly.
void Balancer::measure_kinds(const ByRank& seconds) {
  std::map<double, ByRank> seconds_of_kinds;
  for (std::size_t rank = 0; rank < seconds.size(); ++rank) seconds_of_kinds[speeds_[rank]].push_back(seconds[rank]);
  for (auto& [guess, of_kind] : seconds_of_kinds) std::ranges::sort(of_kind);
  for (double& speed : speeds_) speed /= seconds_of_kinds[speed][(seconds_of_kinds[speed].size() - 1) / 2];
  speeds_ = normalised(std::move(speeds_));
}

// Ranks that add next to nothing still cost the others their messages, and a GPU its batches.
void Balancer::leave_out_slow_kinds(double bytes, const ByRank& spare_bytes) {
  ByRank kept = speeds_;
  const double fastest = std::ranges::max(speeds_);
  std::ranges::replace_if(kept, [&](double speed) { return speed < fastest; }, 0.0);
  if (std::accumulate(kept.begin(), kept.end(), 0.0) < 1 - least_imbalance) return;
  kept = normalised(std::move(kept));
  if (most_moved(within_memory(shares_, kept, bytes, spare_bytes), kept) > 1e-9) return;
  speeds_ = std::move(kept);
}

// A kind's rows may have been costly rather than it slow, or the work may have changed.
bool Balancer::doubts_measured_speeds(double seconds_a_call) {
  if (!measurement_) return false;
  int& slow_periods = measurement_->slow_periods;
  slow_periods = seconds_a_call > 2 * measurement_->expected_seconds_a_call ? slow_periods + 1 : 0;
  return slow_periods >= slow_periods_before_doubt;
}

void Balancer::judge_latest_move(const ByRank& before, const ByRank& after) {
  const double even_before = even_seconds(before);
  const double even_after = even_seconds(after);
  double squares = 0;
  double products = 0;
  for (std::size_t rank = 0; rank < before.size(); ++rank) {
    const double error = before[rank] / even_before - 1;
    squares += error * error;
    products += error * (after[rank] / even_after - 1);
  }
  // The part of the error that is left, which is negative if the move went too far.
  const double left = std::min(products / squares, 0.5);
  gain_ = std::clamp(gain_ / (1 - left), least_gain, 1.0);

  const bool has_helped = imbalance(after) < 0.8 * imbalance(before);
  failed_moves_ = has_helped ? 0 : failed_moves_ + 1;
  // No border may suit, as when one row is most of the work.
  if (failed_moves_ >= most_failed_moves) tolerated_imbalance_ = 1.25 * std::max(imbalance(before), imbalance(after));
}

bool Balancer::observe(ByRank seconds, std::size_t calls, double bytes, const std::function<ByRank()>& spare_bytes) {
  if (even_seconds(seconds) <= 0) return false;
  if (doubts_measured_speeds(std::ranges::max(seconds) / static_cast<double>(calls))) {
    speeds_ = std::exchange(measurement_, {}).value().guessed_speeds;
    if (std::ranges::min(shares_) == 0) {
      shares_ = speeds_;
      periods_.clear();
      return true;
    }
  }
  periods_.push_front(std::move(seconds));
  if (periods_.size() > most_periods) periods_.pop_back();
  if (periods_.size() == 2 && before_latest_move_) judge_latest_move(*before_latest_move_, usual_seconds(2));

  for (std::size_t periods = 2; periods <= periods_.size(); periods *= 2) {
    ByRank usual = usual_seconds(periods);
    const double excess = imbalance(usual);
    if (periods == most_periods && excess < tolerated_imbalance_ / 4) tolerated_imbalance_ = 0;
    if (excess < std::max(least_imbalance + noise_of(shares_.size(), periods), tolerated_imbalance_)) continue;
    ByRank evened = evened_shares(usual);
    const double cost = seconds_to_plan_anew + most_moved(shares_, evened) * bytes * seconds_to_send_a_byte;
    if (periods_ahead * excess * even_seconds(usual) < cost) continue;
    const ByRank spare = spare_bytes();
    const bool has_kinds = std::ranges::min(speeds_) < std::ranges::max(speeds_);
    if (!std::exchange(has_moved_, true) && has_kinds && std::ranges::min(usual) > 0) {
      const ByRank guessed = speeds_;
      measure_kinds(usual);
      measurement_ = {guessed, even_seconds(periods_.front()) / static_cast<double>(calls)};
      leave_out_slow_kinds(bytes, spare);
      evened = speeds_;
    } else {
      before_latest_move_ = std::move(usual);
    }
    shares_ = within_memory(shares_, std::move(evened), bytes, spare);
    periods_.clear();
    return true;
  }
  return false;
}

} // namespace asterism::detail
