// Hands out the chunks of a running call by the speeds that the teams have shown so far, shrinking toward the end.
#pragma once

#include "schedulers/cuts.hpp"

#include <optional>

namespace asterism::detail {

// How one team is dealt to.
struct TeamPace {
  std::size_t workers = 1;
  bool is_device = false;
  double seconds_per_element = 0; // of one worker, transfers included; 0 until a small chunk has told
  std::size_t largest_chunk = 0;  // in elements, though a chunk is at least one grain; also a new device's second
  bool grows = false;             // the largest chunk is yet to be found
  bool from_the_end = false;
  bool is_predicted = false; // its speed is the platform model's, which the first timing replaces
  // With this the team is in reserve. It gets nothing until the others' timings show that it would save more.
  std::optional<double> seconds_to_join{};
};

struct Deal {
  Cut grains; // a chunk is a run of these
  std::vector<TeamPace> paces;
};

struct Chunk {
  std::size_t team, first_grain, last_grain;
};

class Dealer {
public:
  explicit Dealer(Deal deal);

  // The chunks to start now. There is always one if grains are left and no chunk is running.
  [[nodiscard]] std::vector<Chunk> deal();
  void finish(const Chunk& chunk, double seconds);

  [[nodiscard]] bool has_ended() const;
  [[nodiscard]] const Cut& grains() const { return grains_; }

private:
  struct TeamProgress : TeamPace {
    std::size_t running = 0;
    std::size_t running_elements = 0;
    std::size_t finished = 0;
    double least_seconds_per_element = 0; // of its chunks so far

    [[nodiscard]] double speed() const;
  };

  void call_up_reserves();
  [[nodiscard]] std::optional<Chunk> next(std::size_t team);
  [[nodiscard]] std::size_t elements_wanted(const TeamProgress& progress) const;
  [[nodiscard]] bool would_finish_late(const TeamProgress& progress, std::size_t elements) const;
  [[nodiscard]] std::size_t size_of(const Chunk& chunk) const;
  [[nodiscard]] std::size_t left() const { return grains_[back_] - grains_[front_]; }

  Cut grains_;
  std::vector<TeamProgress> teams_;
  std::size_t front_ = 0;
  std::size_t back_;
};

} // namespace asterism::detail
