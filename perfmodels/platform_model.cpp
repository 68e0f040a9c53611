#include "perfmodels/platform_model.hpp"

#include "perfmodels/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace asterism::detail {
namespace {

struct Guess {
  const char* name;
  double nanoseconds;
};

constexpr std::array<Guess, operation_count> operation_guesses{{{"integer", 0.1},
                                                                {"float", 0.15},
                                                                {"double", 0.15},
                                                                {"integer-division", 3},
                                                                {"float-division", 1},
                                                                {"double-division", 2},
                                                                {"float-call", 5},
                                                                {"double-call", 10},
                                                                {"branch", 1},
                                                                {"divergent", 0.05},
                                                                {"chain", 0.3},
                                                                {"turn", 0.2},
                                                                {"near-load", 0.2},
                                                                {"broadcast", 0.1},
                                                                {"row-walk", 0.2},
                                                                {"column-walk", 1},
                                                                {"gather", 0.5}}};
constexpr std::array<const char*, skeleton_count> skeleton_names{"map",  "stencil", "reduce", "scan",
                                                                 "rows", "cols",    "pairs",  "sparse"};

enum Place : std::uint8_t { // NOLINT(cert-int09-c, readability-enum-initial-value): the last three start ranges
  Latency,
  Width,
  ByteRead,
  ByteWritten,
  NearSpill,
  FarSpill,
  NearGather,
  FarGather,
  Skeletons,
  ScalarOperations = Skeletons + skeleton_count,
  VectorOperations = ScalarOperations + operation_count,
};

// Two sizes stand for all of a device's caches. Their weights tell where the real ones lie.
constexpr double near_cache_bytes = 1 << 20;
constexpr double far_cache_bytes = 32 << 20;
constexpr double lanes_on_a_line = 32;
constexpr double lanes_worth_a_core = 16;
constexpr double usual_underestimate = 2;
constexpr double most_doubt = 4;

double missing(double bytes, double cache_bytes) { return bytes / (bytes + cache_bytes); }

} // namespace

const std::vector<PlatformModel::Weight>& PlatformModel::all_weights() {
  static const std::vector<Weight> all = [] {
    std::vector<Weight> made{{"latency", 1e-6, false},      {"width", 1, false},         {"byte-read", 1e-11, true},
                             {"byte-written", 2e-11, true}, {"near-spill", 3e-11, true}, {"far-spill", 5e-11, true},
                             {"near-gather", 1e-9, true},   {"far-gather", 5e-9, true}};
    for (const char* skeleton : skeleton_names) made.push_back({skeleton, 1e-10, true});
    for (const Guess& guess : operation_guesses) made.push_back({guess.name, guess.nanoseconds * 1e-9, true});
    for (const Guess& guess : operation_guesses)
      made.push_back({std::string("vector-") + guess.name, guess.nanoseconds * 0.25e-9, true});
    return made;
  }();
  return all;
}

PlatformModel::PlatformModel(std::size_t lanes) {
  const auto width = static_cast<double>(lanes);
  const double speed = std::max(width / lanes_worth_a_core, 1.0);
  for (const Weight& weight : all_weights()) weights.push_back(weight.guess / (weight.scales_with_chip ? speed : 1));
  weights[Width] = width;
}

double PlatformModel::seconds(const Features& features, double elements) const {
  double computing = weights[Skeletons + static_cast<std::size_t>(features.skeleton)] * features.positions;
  const std::size_t first = features.vectorises ? VectorOperations : ScalarOperations;
  for (std::size_t operation = 0; operation < operation_count; ++operation)
    computing += weights[first + operation] * features.operations[operation];

  const auto spilling = [&](double bytes, Place near, Place far) {
    return weights[near] * missing(bytes, near_cache_bytes) + weights[far] * missing(bytes, far_cache_bytes);
  };
  const double bytes = features.bytes_read + features.bytes_written;
  const double memory = weights[ByteRead] * features.bytes_read + weights[ByteWritten] * features.bytes_written +
                        bytes * spilling(bytes * elements, NearSpill, FarSpill) +
                        features[Operation::Gather] * spilling(features.table_bytes, NearGather, FarGather);

  const double width = weights[Width] / std::min(features.positions, lanes_on_a_line);
  return weights[Latency] + std::hypot(computing * std::hypot(elements, width), memory * elements);
}

// Memory is predicted well. What a compiler makes of the operations is not.
double PlatformModel::doubt(const Features& features, double elements) const {
  Features worst = features;
  worst.vectorises = false;
  for (double& count : worst.operations) count *= usual_underestimate;
  return std::clamp(seconds(worst, elements) / seconds(features, elements), 1.0, most_doubt);
}

CostCurve PlatformModel::curve(const Features& features, double elements, bool is_device) const {
  std::vector<Sample> points;
  for (int quarterings = 6; quarterings >= 0; --quarterings)
    if (const double size = std::ldexp(elements, -2 * quarterings); size >= 1)
      points.push_back({size, seconds(features, size)});
  return CostCurve::predicted(points, is_device ? least_device_seconds : 0);
}

} // namespace asterism::detail
