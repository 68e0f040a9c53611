// The lattice Boltzmann method D2Q9 on a periodic grid, with a struct for each cell: one stencil a step.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_STRUCT(Populations, { float f[9]; });
ASTERISM_CONSTANT(int, velocity_x[9], {0, 1, 0, -1, 0, 1, -1, -1, 1});
ASTERISM_CONSTANT(int, velocity_y[9], {0, 0, 1, 0, -1, 1, 1, -1, -1});
ASTERISM_CONSTANT(float, lattice_weight[9],
                  {4.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 9, 1.0f / 36, 1.0f / 36, 1.0f / 36, 1.0f / 36});

ASTERISM_FUNCTION(Populations, stream_and_collide, (ast::Region2D<Populations> cells), {
  Populations own;
  float density = 0;
  float x = 0;
  float y = 0;
  for (int q = 0; q < 9; ++q) {
    own.f[q] = cells(-velocity_y[q], -velocity_x[q]).f[q];
    density += own.f[q];
    x += (float)velocity_x[q] * own.f[q];
    y += (float)velocity_y[q] * own.f[q];
  }
  x /= density;
  y /= density;
  for (int q = 0; q < 9; ++q) {
    const float along = 3 * ((float)velocity_x[q] * x + (float)velocity_y[q] * y);
    const float equilibrium = lattice_weight[q] * density * (1 + along + 0.5f * along * along - 1.5f * (x * x + y * y));
    own.f[q] += 1.25f * (equilibrium - own.f[q]);
  }
  return own;
});
ASTERISM_FUNCTION(Populations, at_rest, (ast::Index2D at), {
  Populations own;
  for (int q = 0; q < 9; ++q) own.f[q] = lattice_weight[q] * (1 + rough_field(at) / 8);
  return own;
});
ASTERISM_FUNCTION(double, weighted_eastward, (Populations own, ast::Index2D at), { return weighted(own.f[1], at); });

class LatticeBoltzmann : public Solver {
public:
  explicit LatticeBoltzmann(std::size_t n) : now_(n, n), next_(n, n) {}

  void restart() override {
    ast::Map(at_rest)(now_, ast::indices(now_.rows(), now_.cols()));
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) {
      ast::MapOverlap(stream_and_collide).radius(1, 1).edge(ast::Edge::Cyclic)(next_, now_);
      swap(now_, next_);
    }
    ast::wait();
  }

  double checksum() override {
    return ast::MapReduce(weighted_eastward, std::plus<>{})(now_, ast::indices(now_.rows(), now_.cols()));
  }

private:
  ast::Matrix<Populations> now_, next_;
};

} // namespace whole::ours
