#pragma once

#include "common.hpp"

#include <span>
#include <vector>

namespace whole::WHOLE_BACKEND {
namespace multigrid {

using Field = View<double>;

struct Level {
  explicit Level(int n) : u(n), f(n), scratch(n) {}
  Grid<double> u, f, scratch;
};

WHOLE_KERNEL inline double residual(Field u, Field f, int i, int j) {
  return f(i, j) - 4 * u(i, j) + u.neighbours(i, j);
}

inline void smooth(Field out, Field u, Field f) {
  for_each_cell(u.n, [=] WHOLE_KERNEL(int i, int j) { out(i, j) = 0.2 * (u(i, j) + u.neighbours(i, j) + f(i, j)); });
}

inline void smooth_twice(const Level& level) {
  smooth(level.scratch.view(), level.u.view(), level.f.view());
  smooth(level.u.view(), level.scratch.view(), level.f.view());
}

inline void plain_cycle(std::span<const Level> levels) {
  smooth_twice(levels[0]);
  if (levels.size() > 1) {
    const Field u = levels[0].u.view();
    const Field f = levels[0].f.view();
    const Field r = levels[0].scratch.view();
    const Field coarse_u = levels[1].u.view();
    const Field coarse_f = levels[1].f.view();
    for_each_cell(u.n, [=] WHOLE_KERNEL(int i, int j) { r(i, j) = residual(u, f, i, j); });
    for_each_cell(coarse_f.n, [=] WHOLE_KERNEL(int i, int j) {
      coarse_f(i, j) = 0.5 * (r(2 * i, 2 * j) + r(2 * i, 2 * j + 1) + r(2 * i + 1, 2 * j) + r(2 * i + 1, 2 * j + 1));
    });
    fill_with_zeros(coarse_u);
    plain_cycle(levels.subspan(1));
    // Over the coarse cells, since a loop that reads at j / 2 does not vectorise.
    for_each_cell(coarse_u.n, [=] WHOLE_KERNEL(int i, int j) {
      const double correction = coarse_u(i, j);
      const double a = u(2 * i, 2 * j);
      const double b = u(2 * i, 2 * j + 1);
      const double c = u(2 * i + 1, 2 * j);
      const double d = u(2 * i + 1, 2 * j + 1);
      u(2 * i, 2 * j) = a + correction;
      u(2 * i, 2 * j + 1) = b + correction;
      u(2 * i + 1, 2 * j) = c + correction;
      u(2 * i + 1, 2 * j + 1) = d + correction;
    });
  }
  smooth_twice(levels[0]);
}

// Adds the coarse correction and smooths once. Each fine cell has three of its five points in its own coarse cell.
inline void correct_and_smooth(Field out, Field u, Field f, Field coarse) {
  for_each_cell(coarse.n, [=] WHOLE_KERNEL(int i, int j) {
    const auto smoothed = [&](int down, int right) {
      const int row = 2 * i + down;
      const int col = 2 * j + right;
      const double correction = 3 * coarse(i, j) + coarse(i + 2 * down - 1, j) + coarse(i, j + 2 * right - 1);
      return 0.2 * (u(row, col) + u.neighbours(row, col) + f(row, col) + correction);
    };
    const double a = smoothed(0, 0);
    const double b = smoothed(0, 1);
    const double c = smoothed(1, 0);
    const double d = smoothed(1, 1);
    out(2 * i, 2 * j) = a;
    out(2 * i, 2 * j + 1) = b;
    out(2 * i + 1, 2 * j) = c;
    out(2 * i + 1, 2 * j + 1) = d;
  });
}

inline void fused_cycle(std::span<const Level> levels, bool from_zero) {
  const Field u = levels[0].u.view();
  const Field f = levels[0].f.view();
  // The first sweep from zero gives 0.2 f.
  if (from_zero)
    for_each_cell(u.n, [=] WHOLE_KERNEL(int i, int j) { u(i, j) = 0.24 * f(i, j) + 0.04 * f.neighbours(i, j); });
  else smooth_twice(levels[0]);
  if (levels.size() == 1) return smooth_twice(levels[0]);

  const Field coarse_f = levels[1].f.view();
  for_each_cell(coarse_f.n, [=] WHOLE_KERNEL(int i, int j) {
    coarse_f(i, j) = 0.5 * (residual(u, f, 2 * i, 2 * j) + residual(u, f, 2 * i, 2 * j + 1) +
                            residual(u, f, 2 * i + 1, 2 * j) + residual(u, f, 2 * i + 1, 2 * j + 1));
  });
  fused_cycle(levels.subspan(1), true);
  correct_and_smooth(levels[0].scratch.view(), u, f, levels[1].u.view());
  smooth(u, levels[0].scratch.view(), f);
}

} // namespace multigrid

class Multigrid : public Peer {
public:
  explicit Multigrid(int n) {
    for (; n >= 4; n /= 2) levels_.emplace_back(n);
  }

  void restart() override {
    fill_with_zeros(levels_[0].u.view());
    make_rough(levels_[0].f.view());
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) multigrid::plain_cycle(levels_);
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps, [this] { multigrid::fused_cycle(levels_, false); });
    finish();
  }

  double checksum() override { return weighted_sum(levels_[0].u.view()); }

private:
  std::vector<multigrid::Level> levels_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
