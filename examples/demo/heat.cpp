#include "jobs.hpp"
#include "support/pixel.hpp"

#include <cstdio>

namespace example {
namespace {

ASTERISM_CONSTANT(int, side, 640);
constexpr int steps = 4000;

ASTERISM_STRUCT(Heater, { float row, col, radius, power; });
ASTERISM_CONSTANT(Heater, heaters[3], {{200, 190, 60, 0.02f}, {420, 400, 110, 0.012f}, {150, 500, 25, 0.05f}});

ASTERISM_FUNCTION(float, heating, (ast::Index2D at), {
  float power = 0;
  for (int index = 0; index < 3; ++index) {
    const Heater heater = heaters[index];
    if (hypot((float)at.row - heater.row, (float)at.col - heater.col) < heater.radius) power += heater.power;
  }
  return power;
});

ASTERISM_FUNCTION(float, conduct, (ast::Region2D<float> t, float power),
                  { return t(0, 0) + 0.24f * (t(-1, 0) + t(1, 0) + t(0, -1) + t(0, 1) - 4 * t(0, 0)) + power; });

// From black through red and yellow to white.
ASTERISM_FUNCTION(Pixel, glow, (float temperature, float hottest), {
  const float level = 765 * sqrt(temperature / hottest);
  const Pixel pixel = {to_byte(level), to_byte(level - 255), to_byte(level - 510), 255};
  return pixel;
});

} // namespace

Image heat_a_plate() {
  ast::Matrix<float> power(side, side);
  ast::Matrix<float> plate(side, side);
  ast::Matrix<float> next(side, side);
  ast::Map(heating).name("heaters")(power, ast::indices(side, side));

  const auto step = ast::MapOverlap(conduct).radius(1, 1).edge(ast::Edge::Pad).pad(0.0f).name("heat step");
  for (int done = 0; done < steps; ++done) {
    step(next, plate, power);
    swap(plate, next);
  }

  const float hottest = ast::Reduce(ast::maximum).name("hottest")(plate);
  std::printf("Heated a plate of %d x %d cells for %d steps: the hottest is %.2f degrees over the border\n", side, side,
              steps, hottest);
  ast::Matrix<Pixel> picture(side, side);
  ast::Map(glow).name("picture")(picture, plate, hottest);
  return to_image(picture);
}

} // namespace example
