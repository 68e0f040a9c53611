// The steady heat in a square whose top edge is half a sine wave, by red-black successive over-relaxation.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <numbers>

namespace ast = asterism;

ASTERISM_FUNCTION(float, hot_top, (ast::Index2D at, float angle_of_a_cell),
                  { return at.row == 0 ? sin(angle_of_a_cell * (float)at.col) : 0; });

ASTERISM_FUNCTION(float, relax, (ast::Region2D<float> t, float omega),
                  { return t(0, 0) + omega * ((t(-1, 0) + t(1, 0) + t(0, -1) + t(0, 1)) / 4 - t(0, 0)); });

const char* const example::usage = "[PICTURE]\nSolves Laplace's equation on 257 x 257 cells, and writes sor.png.";

void example::run(const Arguments& arguments) {
  constexpr std::size_t side = 257;
  constexpr float angle_of_a_cell = std::numbers::pi_v<float> / (side - 1);
  const float best_omega = 2 / (1 + std::sin(angle_of_a_cell));
  ast::Matrix<float> plate(side, side);
  ast::Map(hot_top)(plate, ast::indices(side, side), angle_of_a_cell);

  const auto sweep = ast::MapOverlap(relax).radius(1, 1).edge(ast::Edge::None).update(ast::Update::RedBlack);
  for (std::size_t done = 0; done < 3 * side; ++done) sweep(plate, plate, best_omega);

  check("the temperature in the middle", plate.read()(side / 2, side / 2),
        std::sinh(std::numbers::pi / 2) / std::sinh(std::numbers::pi), 1e-4);
  write_picture(arguments.empty() ? "sor.png" : arguments[0], plate, 0, 1);
}
