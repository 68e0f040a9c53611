// The Mandelbrot set, whose area is close to 1.5066.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <complex>

namespace ast = asterism;

namespace {

constexpr int most_steps = 2000;
constexpr std::size_t side = 800;
constexpr float pixel = 2.6f / side;

int steps_to_escape(ast::Index2D at) {
  const std::complex c(float(at.col) * pixel - 2.05f, (float(at.row) + 0.5f) * pixel - 1.3f);
  int steps = 1;
  for (auto z = c; steps < most_steps && std::norm(z) <= 4; ++steps) z = z * z + c;
  return steps;
}

} // namespace

const char* const example::usage = "[PICTURE]\nWrites mandelbrot.png.";

void example::run(const Arguments& arguments) {
  ast::Matrix<int> steps(side, side);
  ast::Map(steps_to_escape)(steps, ast::indices(side, side));
  const auto is_inside = [](int taken) { return taken == most_steps ? 1 : 0; };
  check("the area", ast::MapReduce(is_inside, std::plus<>{})(steps) * double{pixel * pixel}, 1.5066, 0.005);

  ast::Matrix<float> picture(side, side);
  ast::Map([](int taken) { return taken == most_steps ? 0 : std::log(float(taken)); })(picture, steps);
  write_picture(arguments.empty() ? "mandelbrot.png" : arguments[0], picture, 0, 6);
}
