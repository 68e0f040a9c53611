#include "perfmodels/cost_curve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace asterism::detail {
namespace {

constexpr std::size_t firm_samples = 3;
constexpr double near_factor = 8;
// A task this long is no longer mostly latency, so larger ones follow from it.
constexpr double telling_seconds = 200e-6;
// A lone task on a device that was idle can take this many times the least.
constexpr double usual_latencies = 6;

constexpr auto seconds_of = [](const auto& point) { return point.median.seconds; };

} // namespace

int size_class(double size) { return static_cast<int>(std::lround(2 * std::log2(std::max(size, 1.0)))); }

// Noise only ever slows a task, so the lower of two middle samples is the median.
void CostCurve::Point::add(const Sample& sample) {
  if (count == recent.size()) std::ranges::rotate(recent, recent.begin() + 1);
  else ++count;
  recent[count - 1] = sample;
  auto ordered = recent;
  const auto held = std::span(ordered).first(count);
  const auto middle = held.begin() + static_cast<std::ptrdiff_t>((count - 1) / 2);
  std::ranges::nth_element(held, middle, {}, &Sample::rate);
  median = *middle;
}

CostCurve CostCurve::predicted(std::span<const Sample> points, double least_seconds) {
  CostCurve curve(least_seconds);
  curve.is_predicted_ = true;
  for (const Sample& point : points) curve.add(point);
  return curve;
}

double CostCurve::add(const Sample& sample) {
  const int wanted = size_class(sample.elements);
  auto point = std::ranges::lower_bound(points_, wanted, {}, &Point::size_class);
  if (point == points_.end() || point->size_class != wanted) point = points_.insert(point, {wanted});
  const Point before = *point;
  point->add(sample);
  return before.count >= firm_samples ? point->median.rate() / before.median.rate() : 1;
}

void CostCurve::doubt(const Sample& sample) {
  if (empty() || sample.seconds > telling_seconds ||
      std::ranges::count(points_, size_class(sample.elements), &Point::size_class) > 0)
    return;
  const double predicted = seconds(sample.elements);
  if (2 * predicted < sample.seconds) add({sample.elements, predicted});
}

void CostCurve::forget_slower_than(const Sample& sample) {
  std::erase_if(points_, [&, own = size_class(sample.elements)](const Point& point) {
    return point.size_class > own && point.median.rate() > 4 * sample.rate();
  });
}

void CostCurve::rescale(double factor, const Sample& except, const Sample& ceiling) {
  for (Point& point : points_) {
    if (except.elements > 0 && point.size_class == size_class(except.elements)) continue;
    const auto [elements, seconds] = point.median;
    const double most = std::max({seconds, ceiling.seconds, ceiling.rate() * elements});
    point.count = 0;
    point.add({elements, std::min(seconds * factor, most)});
  }
}

double CostCurve::seconds(double elements) const {
  const auto above = std::ranges::lower_bound(points_, elements, {}, [](const Point& p) { return p.median.elements; });
  if (above == points_.end()) return extrapolate(elements);
  const Sample high = above->median;
  const Sample low = above == points_.begin() ? Sample{0, std::min(least_seconds_, high.seconds)} : (above - 1)->median;
  const double between =
      std::lerp(low.seconds, high.seconds, (elements - low.elements) / (high.elements - low.elements));
  // Fewer elements cannot really take longer.
  return std::min(between, std::ranges::min_element(above, points_.end(), {}, seconds_of)->median.seconds);
}

double CostCurve::seconds_at_best(double elements) const {
  double best = seconds(elements);
  for (const Point& point : points_)
    if (point.median.elements <= elements && point.median.elements * near_factor >= elements)
      best = std::min(best, point.median.rate() * elements);
  return best;
}

// Further elements cost what the measured ones added to the quickest task. A flat curve must rise some time.
double CostCurve::extrapolate(double elements) const {
  const Sample top{std::max(points_.back().median.elements, width_), points_.back().median.seconds};
  if (elements <= top.elements) return top.seconds;
  Sample base = std::ranges::min_element(points_, {}, seconds_of)->median;
  if (std::max(base.elements, width_) > top.elements / 2) base = {0, usual_latencies * least_seconds_};
  const double slope = (top.seconds - base.seconds) / (top.elements - base.elements);
  return top.seconds + (elements - top.elements) * std::clamp(slope, top.rate() / 16, top.rate());
}

CostCurve::Spread CostCurve::spread(double elements) const {
  const auto distance = [wanted = size_class(elements)](const Point& point) {
    return std::abs(point.size_class - wanted);
  };
  const Point& nearest = *std::ranges::min_element(points_, {}, distance);
  const auto [quickest, slowest] = std::ranges::minmax(nearest.samples(), {}, &Sample::rate);
  const double median = nearest.median.rate();
  return {quickest.rate() / median, slowest.rate() / median, nearest.samples().back().rate() / median};
}

bool CostCurve::is_firm(double elements) const {
  const auto add_telling = [&](std::size_t sum, const Point& point) {
    const Sample& median = point.median;
    const bool tells = median.elements <= elements * near_factor &&
                       (median.elements * near_factor >= elements || median.seconds >= telling_seconds);
    return sum + (tells ? point.count : 0);
  };
  return !is_predicted_ && std::accumulate(points_.begin(), points_.end(), std::size_t{0}, add_telling) >= firm_samples;
}

std::vector<CostCurve::Median> CostCurve::medians() const {
  std::vector<Median> all;
  all.reserve(points_.size());
  for (const Point& point : points_) all.push_back({point.median, point.count});
  return all;
}

std::vector<Sample> CostCurve::samples() const {
  std::vector<Sample> all;
  for (const Point& point : points_) all.insert(all.end(), point.samples().begin(), point.samples().end());
  return all;
}

} // namespace asterism::detail
