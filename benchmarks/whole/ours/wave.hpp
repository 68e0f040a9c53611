// The acoustic wave equation on a cube, eighth order in space and second in time: one stencil of radius 4 a step.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_CONSTANT(float, second_derivative[5], {-205.0f / 72, 8.0f / 5, -1.0f / 5, 8.0f / 315, -1.0f / 560});
ASTERISM_FUNCTION(float, leapfrog, (ast::Region3D<float> u, float before), {
  float laplacian = 3 * second_derivative[0] * u(0, 0, 0);
  for (int r = 1; r <= 4; ++r)
    laplacian +=
        second_derivative[r] * (u(-r, 0, 0) + u(r, 0, 0) + u(0, -r, 0) + u(0, r, 0) + u(0, 0, -r) + u(0, 0, r));
  return 2 * u(0, 0, 0) - before + 0.0625f * laplacian;
});
ASTERISM_FUNCTION(float, rough_cube, (ast::Index3D at),
                  { return (float)((7 * at.i + 5 * at.j + 3 * at.k) % 13 + 1) / 16; });
ASTERISM_FUNCTION(double, weighted_square, (double value, ast::Index3D at),
                  { return value * value * (double)((at.i + 2 * at.j + 3 * at.k) % 7 + 1); });

class Wave : public Solver {
public:
  explicit Wave(std::size_t n) : now_(n, n, n), before_(n, n, n) {}

  void restart() override {
    const std::size_t n = now_.extent(0);
    ast::Map(rough_cube)(now_, ast::indices(n, n, n));
    ast::Map(rough_cube)(before_, ast::indices(n, n, n));
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) {
      ast::MapOverlap(leapfrog).radius(4, 4, 4).edge(ast::Edge::Pad)(before_, now_, before_);
      swap(now_, before_);
    }
    ast::wait();
  }

  double checksum() override {
    const std::size_t n = now_.extent(0);
    return ast::MapReduce(weighted_square, std::plus<>{})(now_, ast::indices(n, n, n));
  }

private:
  ast::Tensor3<float> now_, before_;
};

} // namespace whole::ours
