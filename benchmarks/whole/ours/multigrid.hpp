// A V(2, 2) cycle of cell-centred multigrid for Poisson's equation: eight calls a level, and four on the 4 x 4 grid.
#pragma once

#include "common.hpp"

#include <vector>

namespace whole::ours {

ASTERISM_FUNCTION(double, damped_jacobi, (ast::Region2D<double> v, double f),
                  { return 0.2 * (v(0, 0) + v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1) + f); });
ASTERISM_FUNCTION(double, residual, (ast::Region2D<double> v, double f),
                  { return f - 4 * v(0, 0) + v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1); });
// With a half, the coarse equation is Galerkin's, so the cycle converges.
ASTERISM_FUNCTION(double, coarsen, (ast::Pool2D<double> r), { return 0.5 * (r(0, 0) + r(0, 1) + r(1, 0) + r(1, 1)); });
ASTERISM_FUNCTION(double, corrected, (double u, ast::Index2D at, ast::Mat<double> coarse),
                  { return u + coarse(at.row / 2, at.col / 2); });

class Multigrid : public Solver {
public:
  explicit Multigrid(std::size_t n) {
    for (; n >= 4; n /= 2) levels_.push_back({{n, n}, {n, n}, {n, n}});
  }

  void restart() override {
    ast::fill(levels_[0].u, 0.0);
    make_rough(levels_[0].f);
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) cycle(0);
    ast::wait();
  }

  double checksum() override { return weighted_sum(levels_[0].u); }

private:
  struct Level {
    ast::Matrix<double> u, f, scratch;
  };

  static void smooth_twice(Level& level) {
    five_point(damped_jacobi)(level.scratch, level.u, level.f);
    five_point(damped_jacobi)(level.u, level.scratch, level.f);
  }

  void cycle(std::size_t depth) {
    Level& fine = levels_[depth];
    smooth_twice(fine);
    if (depth + 1 < levels_.size()) {
      Level& coarse = levels_[depth + 1];
      five_point(residual)(fine.scratch, fine.u, fine.f);
      ast::MapPool(coarsen).window(2, 2)(coarse.f, fine.scratch);
      ast::fill(coarse.u, 0.0);
      cycle(depth + 1);
      ast::Map(corrected)(fine.u, fine.u, ast::indices(fine.u.rows(), fine.u.cols()), ast::whole(coarse.u));
    }
    smooth_twice(fine);
  }

  std::vector<Level> levels_;
};

} // namespace whole::ours
