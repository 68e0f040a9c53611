#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace lbm {

struct Populations {
  float f[9];
};

struct Lattice {
  Populations* cells;
  int n;

  WHOLE_KERNEL Populations& operator()(int i, int j) const { return cells[std::ptrdiff_t{i} * n + j]; }
  [[nodiscard]] WHOLE_KERNEL int wrapped(int index) const { return index < 0 ? n - 1 : index == n ? 0 : index; }
};

WHOLE_KERNEL inline float weight_of(int q) { return q == 0 ? 4.0f / 9 : q < 5 ? 1.0f / 9 : 1.0f / 36; }

inline void set_at_rest(Lattice now) {
  for_each_cell(now.n, [=] WHOLE_KERNEL(int i, int j) {
    for (int q = 0; q < 9; ++q)
      now(i, j).f[q] = weight_of(q) * (1 + static_cast<float>((5 * i + 3 * j) % 13 + 1) / 16 / 8);
  });
}

inline void step(Lattice next, Lattice now) {
  for_each_cell(now.n, [=] WHOLE_KERNEL(int i, int j) {
    constexpr int velocity_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    constexpr int velocity_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    float f[9];
    float density = 0;
    float x = 0;
    float y = 0;
    for (int q = 0; q < 9; ++q) {
      f[q] = now(now.wrapped(i - velocity_y[q]), now.wrapped(j - velocity_x[q])).f[q];
      density += f[q];
      x += static_cast<float>(velocity_x[q]) * f[q];
      y += static_cast<float>(velocity_y[q]) * f[q];
    }
    x /= density;
    y /= density;
    for (int q = 0; q < 9; ++q) {
      const float along = 3 * (static_cast<float>(velocity_x[q]) * x + static_cast<float>(velocity_y[q]) * y);
      const float equilibrium = weight_of(q) * density * (1 + along + 0.5f * along * along - 1.5f * (x * x + y * y));
      next(i, j).f[q] = f[q] + 1.25f * (equilibrium - f[q]);
    }
  });
}

inline double weighted_eastward(Lattice now) {
  return sum_to_host(
      now.n, [=] WHOLE_KERNEL(int i, int j) { return static_cast<double>(now(i, j).f[1]) * ((i + 2 * j) % 7 + 1); });
}

} // namespace lbm

// A step is one loop already, so there is nothing to fuse.
class LatticeBoltzmann : public Peer {
public:
  explicit LatticeBoltzmann(int n) : n_(n), now_(cells_of(n)), next_(cells_of(n)) {}

  void restart() override {
    lbm::set_at_rest({now_.data(), n_});
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; step += 2) two_steps();
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps / 2, [this] { two_steps(); });
    finish();
  }

  double checksum() override { return lbm::weighted_eastward({now_.data(), n_}); }

private:
  void two_steps() {
    lbm::step({next_.data(), n_}, {now_.data(), n_});
    lbm::step({now_.data(), n_}, {next_.data(), n_});
  }

  int n_;
  Array<lbm::Populations> now_, next_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
