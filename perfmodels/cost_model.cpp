#include "perfmodels/cost_model.hpp"

#include <algorithm>
#include <cmath>

namespace asterism::detail {
namespace {

constexpr double drift_factor = 2;
constexpr double slowdown_factor = 8;
// Shorter times swing that much with the state of the caches.
constexpr double least_drifting_seconds = 2e-3;
// Longer than a thread is usually kept off its core.
constexpr double least_overrun = 6e-3;
constexpr double longest_short_call = 20e-3;
// How much slower for each element another size, or another worker, is ever guessed to be than what was measured.
constexpr double slowest_other_size = 8;
constexpr double slowest_other_worker = 256;
constexpr std::uint64_t recent_samples = 3;

CostCurve empty_curve(const Setting& setting) { return CostCurve(setting.is_device ? least_device_seconds : 0); }

// The power of the depth that the cost follows: 0 for a gather, 1 for a force sum.
double depth_exponent(const CostModel::Entry& a, const CostModel::Entry& b) {
  const double elements = std::min(a.curve.samples().back().elements, b.curve.samples().back().elements);
  return std::clamp(std::log(a.curve.seconds(elements) / b.curve.seconds(elements)) / std::log(a.depth / b.depth), 0.0,
                    1.0);
}

} // namespace

CostModel::Entry& CostModel::entry(const Setting& setting) {
  auto worker = entries_.find(setting.worker);
  if (worker == entries_.end()) worker = entries_.try_emplace(std::string(setting.worker)).first;
  const Entry fresh{empty_curve(setting), setting.is_device, setting.depth};
  return worker->second.try_emplace(size_class(setting.depth), fresh).first->second;
}

void CostModel::record(const Setting& setting, const Sample& sample) {
  Entry& own = entry(setting);
  own.updated = ++samples_;
  if (!setting.is_device && own.curve.is_firm(sample.elements) && sample.seconds > least_overrun) {
    const double predicted = own.curve.seconds(sample.elements);
    if (predicted < longest_short_call && sample.seconds > slowdown_factor * predicted)
      overruns_ += sample.seconds - predicted;
  }
  own.curve.doubt(sample);
  const double change = own.curve.add(sample);
  if (setting.is_device) own.curve.forget_slower_than(sample);
  if ((change < drift_factor && change > 1 / drift_factor) ||
      std::max(sample.seconds, sample.seconds / change) < least_drifting_seconds)
    return;
  ++surprises_;
  own.curve.rescale(change, sample, {sample.elements, slowest_other_size * sample.seconds});
  if (change >= slowdown_factor) pass_on_slowdown(own, change, sample);
}

// The function's arguments may have made it costlier everywhere. Old figures would then send it to the slowest worker.
void CostModel::pass_on_slowdown(const Entry& slowed, double factor, const Sample& sample) {
  for (auto& [worker, by_depth] : entries_) {
    const auto other = by_depth.find(size_class(slowed.depth));
    if (other == by_depth.end()) continue;
    Entry& idle = other->second;
    if (idle.updated != 0 && samples_ - idle.updated < recent_samples) continue;
    idle.curve.rescale(factor, {}, {sample.elements, slowest_other_worker * sample.seconds});
    idle.was_rescaled = true;
  }
}

void CostModel::restore(const Setting& setting, std::span<const Sample> samples) {
  for (const Sample& sample : samples) entry(setting).curve.add(sample);
}

CostCurve CostModel::curve(const Setting& setting) const {
  const auto worker = entries_.find(setting.worker);
  if (worker == entries_.end()) return empty_curve(setting);
  const ByDepth& by_depth = worker->second;
  const int wanted = size_class(setting.depth);
  if (const auto exact = by_depth.find(wanted); exact != by_depth.end()) return exact->second.curve;

  std::vector<const Entry*> nearest;
  for (const auto& [depth_class, other] : by_depth) nearest.push_back(&other);
  std::ranges::sort(nearest, {}, [&](const Entry* other) { return std::abs(std::log(other->depth / setting.depth)); });
  CostCurve borrowed = nearest[0]->curve;
  // From one depth alone, the guess errs on the costly side.
  const double exponent = nearest.size() > 1                  ? depth_exponent(*nearest[0], *nearest[1])
                          : setting.depth > nearest[0]->depth ? 1
                                                              : 0;
  borrowed.rescale(std::pow(setting.depth / nearest[0]->depth, exponent));
  return borrowed;
}

} // namespace asterism::detail
