#include "perfmodels/kernel_choice.hpp"

#include <algorithm>
#include <limits>

namespace asterism::detail {
namespace {

// The first run of a kernel also loads it.
constexpr std::size_t rounds = 4;
// Less than this may be noise.
constexpr double least_gain = 1.02;

} // namespace

KernelChoice::Pick KernelChoice::pick(std::size_t variants, double worthwhile_seconds) const {
  if (winner_) return {*winner_ < variants ? *winner_ : 0};
  if (variants < 2 || spent_ < worthwhile_seconds || trials_started_ >= rounds * variants) return {};
  return {trials_started_ % variants, true};
}

void KernelChoice::start_trial(std::size_t variants) {
  best_rates_.resize(variants, std::numeric_limits<double>::infinity());
  ++trials_started_;
}

void KernelChoice::record(const Pick& pick, double elements, double seconds) {
  spent_ += seconds;
  if (!pick.is_trial || pick.variant >= best_rates_.size()) return;
  double& best = best_rates_[pick.variant];
  if (elements > 0) best = std::min(best, seconds / elements);
  if (++trials_ended_ < rounds * best_rates_.size()) return;
  const auto fastest = std::ranges::min_element(best_rates_);
  winner_ = *fastest * least_gain < best_rates_[0] ? static_cast<std::size_t>(fastest - best_rates_.begin()) : 0;
}

} // namespace asterism::detail
