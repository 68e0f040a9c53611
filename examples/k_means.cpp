// Lloyd's k-means. Each step sums the points by their nearest centre, and never waits for the host.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

ASTERISM_STRUCT(Point, { float x, y; });
ASTERISM_STRUCT(Mass, { double x, y, count; });

// The clouds lie on a 4 x 4 grid.
ASTERISM_FUNCTION(Point, near_cloud, (size_t index, ast::Random r, float spread), {
  const float x = (float)(index & 3) + spread * ast::normal(&r);
  const Point point = {x, (float)(index >> 2 & 3) + spread * ast::normal(&r)};
  return point;
});
ASTERISM_FUNCTION(float, distance, (Point a, Point b), { return hypot(a.x - b.x, a.y - b.y); });

ASTERISM_FUNCTION(void, emit_to_nearest, (ast::Emitter<size_t, Mass> emit, Point point, ast::Vec<Point> centres), {
  size_t nearest = 0;
  for (size_t centre = 1; centre < centres.size; ++centre)
    if (distance(point, centres(centre)) < distance(point, centres(nearest))) nearest = centre;
  const Mass mass = {point.x, point.y, 1};
  emit(nearest, mass);
});
ASTERISM_FUNCTION(Mass, add, (Mass a, Mass b), {
  const Mass sum = {a.x + b.x, a.y + b.y, a.count + b.count};
  return sum;
});
ASTERISM_FUNCTION(Point, middle, (Mass mass, Point before), {
  const Point mean = {(float)(mass.x / mass.count), (float)(mass.y / mass.count)};
  return mass.count > 0 ? mean : before;
});

const char* const example::usage = "\nFinds the middles of 16 clouds in a million points.";

void example::run(const Arguments& /*arguments*/) {
  constexpr std::size_t clouds = 16;
  ast::Vector<Point> points(1 << 20);
  ast::Vector<Point> centres(clouds);
  ast::Map(near_cloud)(points, ast::indices(points.size()), ast::random(1), 0.1f);
  ast::Map(near_cloud)(centres, ast::indices(clouds), ast::random(2), 0.2f);
  ast::Vector<Mass> masses(clouds);
  for (int step = 0; step < 6; ++step) {
    ast::fill(masses, {});
    ast::MapReduceByKey(emit_to_nearest, add).commutative().into(masses, points, ast::whole(centres));
    ast::Map(middle)(centres, masses, centres);
  }
  const auto exact = ast::lazy(near_cloud, ast::indices(clouds), ast::random(0), 0.f);
  check("the largest error", ast::MapReduce(distance, ast::maximum)(centres, exact), 0, 0.003);
}
