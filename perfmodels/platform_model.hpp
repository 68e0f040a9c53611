// Predicts what a function that has never run takes on one kind of worker, from its features.
#pragma once

#include "perfmodels/cost_curve.hpp"
#include "perfmodels/features.hpp"

#include <string>

namespace asterism::detail {

struct Observation {
  Features features;
  Sample sample; // as a CostModel would get it
};

// The time of n elements is latency + hypot(computing * hypot(n, width), memory * n), where computing and memory are
// weighted sums of the features. All weights are positive. As in a CostModel, the CPUs count as one core.
class PlatformModel {
public:
  struct Weight {
    std::string name;      // as stored
    double guess;          // for one CPU core
    bool scales_with_chip; // a device with more lanes has less of all these
  };
  static const std::vector<Weight>& all_weights();

  // It starts from the guesses for a device that works on so many elements at once.
  explicit PlatformModel(std::size_t lanes = 1);

  [[nodiscard]] double seconds(const Features& features, double elements) const;
  // How many times as long as that it may well take.
  [[nodiscard]] double doubt(const Features& features, double elements) const;
  // For a call of that size and its parts.
  [[nodiscard]] CostCurve curve(const Features& features, double elements, bool is_device) const;

  std::vector<double> weights; // in the order of all_weights()
};

} // namespace asterism::detail
