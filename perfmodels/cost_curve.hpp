// The time that one kind of worker takes for a function, against the number of elements.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace asterism::detail {

struct Sample {
  double elements = 0;
  double seconds = 0;

  [[nodiscard]] double rate() const { return seconds / elements; }
};

// Sizes within a factor of 1.41 share a class.
int size_class(double size);

// It keeps the last five samples of each size class and goes by their median, so it ignores one outlier and follows a
// lasting change within three samples.
class CostCurve {
public:
  // `least_seconds` is what a task takes with no elements at all.
  explicit CostCurve(double least_seconds = 0) : least_seconds_(least_seconds) {}

  // One that stands in for measurements. It is never firm.
  static CostCurve predicted(std::span<const Sample> points, double least_seconds);
  [[nodiscard]] bool is_predicted() const { return is_predicted_; }

  // Returns the factor by which a well-measured size has changed through it, or 1.
  double add(const Sample& sample);
  // If it is the first sample of its size, short, and slower than predicted, the prediction goes in beside it. One
  // hiccup would otherwise stand for good, since the worker would get no further call of that size.
  void doubt(const Sample& sample);
  // Drops larger sizes that were far slower for each element. Only noise explains that on a device, which has no
  // caches to outgrow.
  void forget_slower_than(const Sample& sample);
  // Scales all sizes but that of `except`, and makes them tentative. None is raised past what `ceiling` comes to at its
  // size, since sizes that are seldom measured would otherwise only ever go up.
  void rescale(double factor, const Sample& except = {}, const Sample& ceiling = {1, HUGE_VAL});

  // Up to that many elements run side by side, and take no longer than one does.
  void set_width(double elements) { width_ = elements; }
  [[nodiscard]] double width() const { return width_; }

  [[nodiscard]] bool empty() const { return points_.empty(); }
  [[nodiscard]] double largest_size() const { return empty() ? 0 : points_.back().median.elements; }
  // For any size. The curve must not be empty.
  [[nodiscard]] double seconds(double elements) const;
  // The same, or what a somewhat smaller size suggests if that is less.
  [[nodiscard]] double seconds_at_best(double elements) const;
  // The recent samples near that size, as multiples of their median.
  struct Spread {
    double quickest, slowest, latest;
  };
  [[nodiscard]] Spread spread(double elements) const;
  // Whether enough samples lie close enough to that size.
  [[nodiscard]] bool is_firm(double elements) const;

  // Adding these to an empty curve rebuilds this one.
  [[nodiscard]] std::vector<Sample> samples() const;
  // One for each size class.
  struct Median {
    Sample sample;
    std::size_t count;
  };
  [[nodiscard]] std::vector<Median> medians() const;

private:
  struct Point {
    int size_class = 0;
    Sample median{};
    std::array<Sample, 5> recent{}; // oldest first
    std::size_t count = 0;

    void add(const Sample& sample);
    [[nodiscard]] std::span<const Sample> samples() const { return std::span(recent).first(count); }
  };

  [[nodiscard]] double extrapolate(double elements) const;

  double least_seconds_;
  double width_ = 1;
  bool is_predicted_ = false;
  std::vector<Point> points_; // by size
};

} // namespace asterism::detail
