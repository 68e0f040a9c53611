// How the work lies over a container's rows, as far as the latest few partitions have shown. Rows and work are both
// fractions of the whole.
#pragma once

#include <span>
#include <vector>

namespace asterism::detail {

class WorkProfile {
public:
  // Takes each rank's rows and the work that they have proved to be. Within a rank's rows it keeps the shape that it
  // has learnt, which is how it finds the edge of a costly band.
  [[nodiscard]] WorkProfile refitted(std::span<const double> rows, std::span<const double> work) const;

  // The rows of successive ranks that are to have that much work.
  [[nodiscard]] std::vector<double> rows_for(std::span<const double> work) const;

private:
  struct Point {
    double row, work; // before it
    int age = 0;      // in fits
  };

  [[nodiscard]] double interpolate(double Point::* given, double value, double Point::* wanted) const;

  std::vector<Point> points_{{0, 0}, {1, 1}};
};

} // namespace asterism::detail
