// Finds by measurement which of several kernels is the fastest for one function, device and size.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace asterism::detail {

class KernelChoice {
public:
  struct Pick {
    std::size_t variant = 0;
    bool is_trial = false;
  };

  KernelChoice() = default;
  KernelChoice(std::optional<std::size_t> winner, double seconds_spent) : winner_(winner), spent_(seconds_spent) {}

  // Variant 0 serves until it has run for `worthwhile_seconds`. Then all take turns for a few calls.
  [[nodiscard]] Pick pick(std::size_t variants, double worthwhile_seconds) const;
  // A call with that trial has been submitted.
  void start_trial(std::size_t variants);
  void record(const Pick& pick, double elements, double seconds);

  [[nodiscard]] std::optional<std::size_t> winner() const { return winner_; }
  [[nodiscard]] double seconds_spent() const { return spent_; }

private:
  std::optional<std::size_t> winner_;
  double spent_ = 0;
  std::size_t trials_started_ = 0;
  std::size_t trials_ended_ = 0;
  std::vector<double> best_rates_;
};

} // namespace asterism::detail
