// A cold, even ball of stars falls in on itself. Theory says when it has half its size.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <numbers>

namespace ast = asterism;

ASTERISM_STRUCT(Triple, { float x, y, z; });

ASTERISM_FUNCTION(float, length, (Triple a), { return sqrt(a.x * a.x + a.y * a.y + a.z * a.z); });
ASTERISM_FUNCTION(Triple, plus_scaled, (Triple a, Triple b, float factor), {
  const Triple sum = {a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
  return sum;
});
ASTERISM_FUNCTION(Triple, add, (Triple a, Triple b), { return plus_scaled(a, b, 1); });

ASTERISM_FUNCTION(Triple, in_unit_ball, (ast::Random r), {
  while (true) {
    const Triple place = {2 * ast::uniform(&r) - 1, 2 * ast::uniform(&r) - 1, 2 * ast::uniform(&r) - 1};
    if (length(place) < 1) return place;
  }
});

// Softened, so that close pairs, and a star with itself, do no harm.
ASTERISM_FUNCTION(Triple, pull, (Triple star, Triple other, float mass), {
  const Triple d = plus_scaled(other, star, -1);
  const float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 4e-4f);
  const float strength = mass * inverse * inverse * inverse;
  const Triple acceleration = {strength * d.x, strength * d.y, strength * d.z};
  return acceleration;
});

const char* const example::usage = "\nSimulates 8,192 stars that attract each other.";

void example::run(const Arguments& /*arguments*/) {
  constexpr std::size_t stars = 8192;
  constexpr std::size_t steps = 40;
  constexpr auto dt = static_cast<float>((std::numbers::pi / 4 + 0.5) / std::numbers::sqrt2 / steps);
  ast::Vector<Triple> place(stars);
  ast::Vector<Triple> speed(stars);
  ast::Vector<Triple> acceleration(stars);
  ast::Map(in_unit_ball)(place, ast::random(1));
  const auto size = [&] { return ast::MapReduce(length, std::plus<>{})(place); };
  const float first_size = size();

  // Leapfrog: the speeds are half a step ahead of the places.
  for (std::size_t step = 1; step <= steps; ++step) {
    ast::MapPairsReduce(pull, add)(acceleration, place, place, 1.0f / stars);
    ast::Map(plus_scaled)(speed, speed, acceleration, step == 1 ? dt / 2 : dt);
    ast::Map(plus_scaled)(place, place, speed, dt);
    ast::wait();
    show_progress(step, steps);
  }
  check("the ball's size over its first", size() / first_size, 0.5, 0.02);
}
