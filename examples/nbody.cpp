// A cold, even ball of stars falls in on itself. Theory says when it has half its size.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <cmath>
#include <numbers>

namespace ast = asterism;

namespace {

template <class Real>
struct Triple {
  Real x, y, z;

  friend Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Triple operator*(Real factor, Triple a) { return {factor * a.x, factor * a.y, factor * a.z}; }
  [[nodiscard]] Real squared_length() const { return x * x + y * y + z * z; }
};

template <class Real>
Triple<Real> in_unit_ball(ast::Random random) {
  const auto next = [&] { return 2 * ast::uniform(&random) - 1; };
  while (true)
    if (const Triple<Real> place{next(), next(), next()}; place.squared_length() < 1) return place;
}

// Gives the ball's size over its first.
template <class Real>
Real collapse(std::size_t stars) {
  using Point = Triple<Real>;
  constexpr std::size_t steps = 40;
  constexpr auto dt = static_cast<Real>((std::numbers::pi / 4 + 0.5) / std::numbers::sqrt2 / steps);
  ast::Vector<Point> place(stars);
  ast::Vector<Point> speed(stars);
  ast::Vector<Point> acceleration(stars);
  ast::Map(in_unit_ball<Real>)(place, ast::random(1));
  const auto size = ast::MapReduce([](Point a) { return std::sqrt(a.squared_length()); }, std::plus<>{});
  const Real first_size = size(place);

  // Softened, so that close pairs, and a star with itself, do no harm.
  const auto pull = [mass = 1 / static_cast<Real>(stars)](Point star, Point other) {
    const Real inverse = 1 / std::sqrt((other - star).squared_length() + Real(4e-4));
    return mass * inverse * inverse * inverse * (other - star);
  };
  const auto advance = [](Real time) { return ast::Map([=](Point now, Point rate) { return now + time * rate; }); };

  // Leapfrog: the speeds are half a step ahead of the places.
  for (std::size_t step = 1; step <= steps; ++step) {
    ast::MapPairsReduce(pull, std::plus<>{})(acceleration, place, place);
    advance(step == 1 ? dt / 2 : dt)(speed, speed, acceleration);
    advance(dt)(place, place, speed);
    ast::wait();
    example::show_progress(step, steps);
  }
  return size(place) / first_size;
}

} // namespace

const char* const example::usage =
    "\nSimulates stars that attract each other: 8,192 with floats, then 2,048 with doubles.";

void example::run(const Arguments& /*arguments*/) {
  check("with floats, the ball's size over its first", collapse<float>(8192), 0.5, 0.02);
  check("with doubles", collapse<double>(2048), 0.5, 0.04);
}
