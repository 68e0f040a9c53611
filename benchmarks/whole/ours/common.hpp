// The programs in this folder are written as a newcomer would write them: no lazy(), .on() or other hint.
#pragma once

#include "../solver.hpp"

#include <asterism/asterism.hpp>

namespace whole::ours {

namespace ast = asterism;

// These two have twins in loops/common.hpp. Sixteenths are exact in any precision.
ASTERISM_FUNCTION(float, rough_field, (ast::Index2D at), { return (float)((5 * at.row + 3 * at.col) % 13 + 1) / 16; });
ASTERISM_FUNCTION(double, weighted, (double value, ast::Index2D at),
                  { return value * (double)((at.row + 2 * at.col) % 7 + 1); });

template <class T>
void make_rough(ast::Matrix<T>& grid) {
  ast::Map(rough_field)(grid, ast::indices(grid.rows(), grid.cols()));
}

template <class T>
double weighted_sum(const ast::Matrix<T>& grid) {
  return ast::MapReduce(weighted, std::plus<>{})(grid, ast::indices(grid.rows(), grid.cols()));
}

// Cells beyond the edges are zero.
template <class F>
auto five_point(F function) {
  return ast::MapOverlap(function).radius(1, 1).edge(ast::Edge::Pad);
}

} // namespace whole::ours
