// Two beams of electrons pass through each other on a periodic line, and roll up: the two-stream instability.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <cmath>
#include <numbers>

namespace ast = asterism;

namespace {

constexpr std::size_t electrons = 1 << 17;
constexpr int cells = 256;
constexpr double length = 10; // in units that make the plasma frequency and the beams' speed 1
constexpr double dx = length / cells;
constexpr double dt = 0.05;

// An electron is shared between the two nearest points of the grid.
struct Cloud {
  explicit Cloud(double x)
      : left(std::min(static_cast<int>(x / dx), cells - 1)), right((left + 1) % cells), on_right(x / dx - left) {}

  int left, right;
  double on_right;
};

void deposit(ast::Emitter<int, double> emit, double x) {
  constexpr double charge = -static_cast<double>(cells) / electrons;
  const Cloud cloud(x);
  emit(cloud.left, charge * (1 - cloud.on_right));
  emit(cloud.right, charge * cloud.on_right);
}

double accelerated(double speed, double x, ast::Vec<double> field, double time) {
  const Cloud cloud(x);
  return speed - time * std::lerp(field[static_cast<std::size_t>(cloud.left)],
                                  field[static_cast<std::size_t>(cloud.right)], cloud.on_right);
}

} // namespace

const char* const example::usage =
    "[PICTURE]\nSimulates 131,072 electrons on 256 cells, and writes their places and speeds to beams.png.";

void example::run(const Arguments& arguments) {
  constexpr std::size_t steps = 400;
  ast::Vector<double> place(electrons);
  ast::Vector<double> speed(electrons);
  ast::Map([](std::size_t electron) {
    const double even = length * static_cast<double>(electron) / electrons;
    return std::pair(even + 0.01 * std::sin(2 * std::numbers::pi * even / length), electron % 2 == 0 ? 1.0 : -1.0);
  })(ast::outputs(place, speed), ast::indices(electrons));

  ast::Vector<double> density(cells);
  ast::Vector<double> field(cells);
  ast::Scalar<double> sum;
  const auto solve = [&] {
    ast::fill(density, 1); // of the ions
    ast::MapReduceByKey(deposit, std::plus<>{}).unordered().into(density, place);
    // Gauss's law, with a mean field of 0.
    ast::Scan(std::plus<>{})(field, density);
    ast::Reduce(std::plus<>{}).into(sum, field);
    ast::Map([](double up_to, double own, double all) { return dx * (up_to - own / 2 - all / cells); })(field, field,
                                                                                                        density, sum);
  };
  const auto mean_square = [](const ast::Vector<double>& values) {
    return ast::blas::dot(values, values) / static_cast<double>(values.size());
  };

  solve();
  const double first_energy = (mean_square(speed) + mean_square(field)) / 2;
  for (std::size_t step = 1; step <= steps; ++step) {
    ast::Map(accelerated)(speed, speed, place, ast::whole(field), dt / 2);
    ast::Map([](double x, double v) { return x + dt * v - length * std::floor((x + dt * v) / length); })(place, place,
                                                                                                         speed);
    solve();
    ast::Map(accelerated)(speed, speed, place, ast::whole(field), dt / 2);
    show_progress(step, steps);
  }
  check("the mean speed", ast::Reduce(std::plus<>{})(speed) / electrons, 0, 1e-10);
  check("the energy of an electron", (mean_square(speed) + mean_square(field)) / 2, first_energy, 2e-3);

  ast::Matrix<float> picture(cells, cells);
  const auto pixel = [](double x, double v) {
    return std::clamp(static_cast<int>((3 - v) / 6 * cells), 0, cells - 1) * cells + Cloud(x).left;
  };
  ast::ReduceByKey(std::plus<>{}).unordered().into(picture, ast::lazy(pixel, place, speed), 1.f);
  write_picture(arguments.empty() ? "beams.png" : arguments[0], picture, 0, 60);
}
