// The Mandelbrot set, whose area is close to 1.5066.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

ASTERISM_CONSTANT(int, most_steps, 2000);
ASTERISM_CONSTANT(size_t, side, 800);
ASTERISM_CONSTANT(float, pixel, 2.6f / side);

ASTERISM_FUNCTION(int, steps_to_escape, (ast::Index2D at), {
  const ast::ComplexF c = ast::cmakef((float)at.col * pixel - 2.05f, ((float)at.row + 0.5f) * pixel - 1.3f);
  ast::ComplexF z = c;
  int steps = 1;
  for (; steps < most_steps && ast::cnormf(z) <= 4; ++steps) z = ast::caddf(ast::cmulf(z, z), c);
  return steps;
});

ASTERISM_FUNCTION(int, is_inside, (int steps), { return steps == most_steps ? 1 : 0; });
ASTERISM_FUNCTION(float, glow, (int steps), { return steps == most_steps ? 0 : log((float)steps); });

const char* const example::usage = "[PICTURE]\nWrites mandelbrot.png.";

void example::run(const Arguments& arguments) {
  ast::Matrix<int> steps(side, side);
  ast::Map(steps_to_escape)(steps, ast::indices(side, side));
  check("the area", ast::MapReduce(is_inside, std::plus<>{})(steps) * double{pixel * pixel}, 1.5066, 0.005);

  ast::Matrix<float> picture(side, side);
  ast::Map(glow)(picture, steps);
  write_picture(arguments.empty() ? "mandelbrot.png" : arguments[0], picture, 0, 6);
}
