#include "src/cluster/work_profile.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace asterism::detail {
namespace {

// The work may drift, so what is old fades.
constexpr int oldest_age = 6;
constexpr double kept_part_of_a_shape = 0.7;

} // namespace

double WorkProfile::interpolate(double Point::* given, double value, double Point::* wanted) const {
  const auto after = std::ranges::upper_bound(points_, value, {}, given);
  if (after == points_.end()) return 1;
  const Point& before = *std::prev(after);
  return std::lerp(before.*wanted, (*after).*wanted, (value - before.*given) / ((*after).*given - before.*given));
}

WorkProfile WorkProfile::refitted(std::span<const double> rows, std::span<const double> work) const {
  WorkProfile fitted;
  fitted.points_.pop_back();
  auto point = points_.begin();
  for (std::size_t rank = 0; rank < rows.size(); ++rank) {
    const Point start = fitted.points_.back();
    const Point end{start.row + rows[rank], start.work + work[rank]};
    const double old_start = interpolate(&Point::row, start.row, &Point::work);
    const double old_work = interpolate(&Point::row, end.row, &Point::work) - old_start;
    for (; point != points_.end() && point->row < end.row; ++point) {
      if (point->row <= start.row || point->age == oldest_age || old_work <= 0) continue;
      const double part =
          std::lerp((point->row - start.row) / rows[rank], (point->work - old_start) / old_work, kept_part_of_a_shape);
      fitted.points_.push_back({point->row, std::lerp(start.work, end.work, part), point->age + 1});
    }
    fitted.points_.push_back(end);
  }
  return fitted;
}

std::vector<double> WorkProfile::rows_for(std::span<const double> work) const {
  std::vector<double> rows;
  double work_before = 0;
  double border = 0;
  for (const double own : work) {
    const double next = own > 0 ? interpolate(&Point::work, work_before += own, &Point::row) : border;
    rows.push_back(std::max(next - std::exchange(border, next), 0.0));
  }
  return rows;
}

} // namespace asterism::detail
