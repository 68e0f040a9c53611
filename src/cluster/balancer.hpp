// Decides from the ranks' times how many rows each should compute. It reads no clock, so ranks that give it the same
// times come to the same shares.
#pragma once

#include "src/cluster/work_profile.hpp"

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

namespace asterism::detail {

class Balancer {
public:
  using ByRank = std::vector<double>;

  // A guess at each rank's speed, above 0. The first shares are in proportion to them. Ranks with the same guess are
  // of one kind.
  explicit Balancer(ByRank speeds);

  // They add up to 1.
  [[nodiscard]] const ByRank& shares() const { return shares_; }

  // Takes the seconds that each rank has worked in one period of so many calls, with the present shares and on
  // containers of `bytes`.
  // Returns whether the shares have changed. It asks for the ranks' spare memory only if they are about to.
  bool observe(ByRank seconds, std::size_t calls, double bytes, const std::function<ByRank()>& spare_bytes);

  // It has moved lately and not for noise, or has yet to make sure of a large imbalance.
  [[nodiscard]] bool expects_a_move() const;

private:
  // No border moves for a while after too many moves have failed.
  struct Rest {
    ByRank seconds; // as it began
    double periods = 0;
  };

  // The time for which all would work if they ended together.
  [[nodiscard]] double even_seconds(const ByRank& seconds) const;
  // How much longer than that the slowest works, as a fraction.
  [[nodiscard]] double imbalance(const ByRank& seconds) const;
  [[nodiscard]] double imbalance_by_chance(std::size_t periods) const;
  // The sum of the latest periods. It leaves out each rank's longest, which may be an accident.
  [[nodiscard]] ByRank usual_seconds(std::size_t periods) const;
  [[nodiscard]] WorkProfile profile_for(const ByRank& seconds) const;
  [[nodiscard]] ByRank evened_shares(const ByRank& seconds) const;
  void measure_kinds(const ByRank& seconds);
  void leave_out_slow_kinds(double bytes, const ByRank& spare_bytes);
  [[nodiscard]] bool doubts_measured_speeds(double seconds_a_call);
  void prepare_to_measure(double bytes, const ByRank& spare_bytes);
  void move(ByRank usual, std::size_t calls, double bytes, const ByRank& spare_bytes);
  void judge_latest_move(const ByRank& before, const ByRank& after);
  [[nodiscard]] bool has_rested_enough(const Rest& rest) const;
  void end_rest();

  ByRank guessed_speeds_;
  ByRank speeds_; // they add up to 1. That of a rank that is left out counts as 0
  ByRank shares_;
  WorkProfile profile_;
  std::deque<ByRank> periods_; // since the latest move, the newest first
  bool has_moved_ = false;
  std::optional<ByRank> before_latest_move_; // unless that was by new speeds
  int measurements_left_;
  double noise_;
  bool measures_next_ = true;          // the next move goes by the kinds' measured speeds
  double expected_seconds_a_call_ = 0; // by those, or 0
  int slow_periods_ = 0;               // in a row
  double gain_ = 1;                    // the part of the way to go, which is less after a move that went too far
  int failed_moves_ = 0;
  std::optional<Rest> rest_;
  double least_rest_ = 1; // in periods
};

} // namespace asterism::detail
