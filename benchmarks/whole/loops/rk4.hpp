#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace rk4 {

using Field = View<float>;
constexpr float dt = 0.03125f;

WHOLE_KERNEL inline float fisher(Field v, int i, int j) { return v.neighbours(i, j) - v(i, j) * (3 + v(i, j)); }

inline void rate(Field k, Field at) {
  for_each_cell(k.n, [=] WHOLE_KERNEL(int i, int j) { k(i, j) = fisher(at, i, j); });
}

inline void euler(Field trial, Field y, Field k, float span) {
  for_each_cell(y.n, [=] WHOLE_KERNEL(int i, int j) { trial(i, j) = y(i, j) + span * k(i, j); });
}

inline void plain_step(Field y, Field trial, Field k1, Field k2, Field k3, Field k4) {
  rate(k1, y);
  euler(trial, y, k1, dt / 2);
  rate(k2, trial);
  euler(trial, y, k2, dt / 2);
  rate(k3, trial);
  euler(trial, y, k3, dt);
  rate(k4, trial);
  for_each_cell(
      y.n, [=] WHOLE_KERNEL(int i, int j) { y(i, j) += dt / 6 * (k1(i, j) + 2 * k2(i, j) + 2 * k3(i, j) + k4(i, j)); });
}

inline void middle_stage(Field next, Field rates, Field y, Field at, float span) {
  for_each_cell(y.n, [=] WHOLE_KERNEL(int i, int j) {
    const float k = fisher(at, i, j);
    const float moved = y(i, j) + span * k;
    rates(i, j) += 2 * k;
    next(i, j) = moved;
  });
}

// One loop a stage, which keeps only the weighted sum of the rates.
inline void fused_step(Field y, Field trial, Field other_trial, Field rates) {
  for_each_cell(y.n, [=] WHOLE_KERNEL(int i, int j) {
    const float k = fisher(y, i, j);
    trial(i, j) = y(i, j) + dt / 2 * k;
    rates(i, j) = k;
  });
  middle_stage(other_trial, rates, y, trial, dt / 2);
  middle_stage(trial, rates, y, other_trial, dt);
  for_each_cell(y.n, [=] WHOLE_KERNEL(int i, int j) { y(i, j) += dt / 6 * (rates(i, j) + fisher(trial, i, j)); });
}

} // namespace rk4

class RungeKutta : public Peer {
public:
  explicit RungeKutta(int n) : y_(n), trial_(n), k1_(n), k2_(n), k3_(n), k4_(n) {}

  void restart() override {
    make_rough(y_.view());
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step)
      rk4::plain_step(y_.view(), trial_.view(), k1_.view(), k2_.view(), k3_.view(), k4_.view());
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps, [this] { rk4::fused_step(y_.view(), trial_.view(), k1_.view(), k2_.view()); });
    finish();
  }

  double checksum() override { return weighted_sum(y_.view()); }

private:
  Grid<float> y_, trial_, k1_, k2_, k3_, k4_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
