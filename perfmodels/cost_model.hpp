// What one instance of a skeleton costs on each kind of worker.
#pragma once

#include "perfmodels/cost_curve.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace asterism::detail {

// Who ran a task, and how far its function could read for each element: the sizes of its whole() containers, rows
// and regions. A force sum over twice the bodies has twice the depth.
struct Setting {
  std::string_view worker; // the hardware's name
  bool is_device = false;
  double depth = 1;
};

class CostModel {
public:
  struct Entry {
    CostCurve curve;
    bool is_device = false;
    double depth = 1;
    std::uint64_t updated = 0; // the number of its latest sample in this run
    bool was_rescaled = false;
  };
  using ByDepth = std::map<int, Entry>;
  using ByWorker = std::map<std::string, ByDepth, std::less<>>;

  // A device's sample is a task. That of CPUs is a whole call, as if on one core, since caches see the whole call.
  void record(const Setting& setting, const Sample& sample);
  // For stored samples, which tell nothing about a change.
  void restore(const Setting& setting, std::span<const Sample> samples);

  // For a depth that has not been measured it is a tentative one, scaled from the nearest. It is empty if none has.
  [[nodiscard]] CostCurve curve(const Setting& setting) const;

  // Rises when a cost has changed so much that the idle kinds of worker should be measured again.
  [[nodiscard]] std::uint64_t surprises() const { return surprises_; }
  // The seconds of one core by which calls that should have been short have been long, in this run. The medians hide
  // these, though they may be nearly all of the time.
  [[nodiscard]] double overruns() const { return overruns_; }
  [[nodiscard]] bool has_learnt() const { return samples_ > 0; }
  [[nodiscard]] const ByWorker& entries() const { return entries_; }

private:
  Entry& entry(const Setting& setting);
  void pass_on_slowdown(const Entry& slowed, double factor, const Sample& sample);

  ByWorker entries_;
  std::uint64_t samples_ = 0;
  std::uint64_t surprises_ = 0;
  double overruns_ = 0;
};

// What the shortest task takes on a device.
inline constexpr double least_device_seconds = 8e-6;

} // namespace asterism::detail
