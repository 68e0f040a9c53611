// Heat leaves a cube through its cold walls. Under mpirun, each rank keeps and computes only its own slab of planes.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <cmath>
#include <numbers>

namespace ast = asterism;

const char* const example::usage =
    "[PICTURE]\nTakes 300 steps on 129^3 cells, and writes the middle plane to heat.png.";

void example::run(const Arguments& arguments) {
  constexpr std::size_t side = 129;
  constexpr int steps = 300;
  constexpr double angle = std::numbers::pi / (side - 1);
  ast::Tensor3<float> now(side, side, side);
  ast::Tensor3<float> next(side, side, side);
  const auto wave = [](std::size_t index) { return std::sin(float(angle) * float(index)); };
  ast::Map([=](ast::Index3D at) { return wave(at.i) * wave(at.j) * wave(at.k); })(now, ast::indices(side, side, side));

  const auto diffuse = [](ast::Region3D<float> t) {
    return t(0, 0, 0) / 4 + (t(-1, 0, 0) + t(1, 0, 0) + t(0, -1, 0) + t(0, 1, 0) + t(0, 0, -1) + t(0, 0, 1)) / 8;
  };
  const auto step = ast::MapOverlap(diffuse).radius(1, 1, 1).edge(ast::Edge::None);
  for (int done = 0; done < steps; ++done) {
    step(next, now);
    swap(now, next);
  }

  const float warmest = ast::Reduce(ast::maximum)(now);
  ast::Matrix<float> middle(side, side);
  ast::copy(ast::flat(middle), ast::flat(ast::slice(now, side / 2, 1)));
  ast::cluster::once([&] {
    check("the warmest cell", warmest, std::pow(0.25 + 0.75 * std::cos(angle), steps), 1e-4);
    write_picture(arguments.empty() ? "heat.png" : arguments[0], middle, 0, 1);
  });
}
