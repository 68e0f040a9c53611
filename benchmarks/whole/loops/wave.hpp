#pragma once

#include "common.hpp"

#include <utility>

namespace whole::WHOLE_BACKEND {
namespace wave {

constexpr int radius = 4;

// What a loop captures of a Cube.
struct Field {
  float* origin;
  std::ptrdiff_t pitch, plane;
  int n;

  WHOLE_KERNEL float& operator()(int i, int j, int k) const { return origin[i * plane + j * pitch + k]; }
  [[nodiscard]] WHOLE_KERNEL float shell(int i, int j, int k, int r) const {
    const Field& u = *this;
    return u(i - r, j, k) + u(i + r, j, k) + u(i, j - r, k) + u(i, j + r, k) + u(i, j, k - r) + u(i, j, k + r);
  }
};

// Like a Grid, it has zeros all around and aligned rows.
class Cube {
public:
  explicit Cube(int n)
      : n_(n), pitch_((n + radius + unit - 1) / unit * unit), plane_((n + radius) * pitch_),
        cells_(static_cast<std::size_t>((n + 2 * radius) * plane_)) {}
  [[nodiscard]] Field view() const { return {cells_.data() + radius * plane_, pitch_, plane_, n_}; }

private:
  static constexpr std::ptrdiff_t unit = 128 / sizeof(float);
  int n_;
  std::ptrdiff_t pitch_, plane_;
  Array<float> cells_;
};

inline void roughen(Field u) {
  for_each_cube_cell(u.n, [=] WHOLE_KERNEL(int i, int j, int k) {
    u(i, j, k) = static_cast<float>((7 * i + 5 * j + 3 * k) % 13 + 1) / 16;
  });
}

inline void step(Field before, Field u) {
  for_each_cube_cell(u.n, [=] WHOLE_KERNEL(int i, int j, int k) {
    const float laplacian = 3 * (-205.0f / 72) * u(i, j, k) + 8.0f / 5 * u.shell(i, j, k, 1) -
                            1.0f / 5 * u.shell(i, j, k, 2) + 8.0f / 315 * u.shell(i, j, k, 3) -
                            1.0f / 560 * u.shell(i, j, k, 4);
    before(i, j, k) = 2 * u(i, j, k) - before(i, j, k) + 0.0625f * laplacian;
  });
}

inline double weighted_squares(Field u) {
  return sum_to_host(u.n, [=] WHOLE_KERNEL(int i, int j) {
    double sum = 0;
    for (int k = 0; k < u.n; ++k) sum += static_cast<double>(u(i, j, k)) * u(i, j, k) * ((i + 2 * j + 3 * k) % 7 + 1);
    return sum;
  });
}

} // namespace wave

// A step is one loop already, so there is nothing to fuse.
class Wave : public Peer {
public:
  explicit Wave(int n) : now_(n), before_(n) {}

  void restart() override {
    wave::roughen(now_.view());
    wave::roughen(before_.view());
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

  double checksum() override { return wave::weighted_squares(now_.view()); }

private:
  void two_steps() {
    wave::step(before_.view(), now_.view());
    wave::step(now_.view(), before_.view());
  }

  wave::Cube now_, before_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
