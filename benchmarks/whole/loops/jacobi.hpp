#pragma once

#include "common.hpp"

#include <utility>

namespace whole::WHOLE_BACKEND {
namespace jacobi {

inline double plain_step(View<float> next, View<float> u) {
  for_each_cell(u.n, [=] WHOLE_KERNEL(int i, int j) { next(i, j) = 0.25f * u.neighbours(i, j); });
  return sum_to_host(u.n, [=] WHOLE_KERNEL(int i, int j) {
    const float change = next(i, j) - u(i, j);
    return static_cast<double>(change * change);
  });
}

inline double fused_step(View<float> next, View<float> u) {
  return sum_to_host(u.n, [=] WHOLE_KERNEL(int i, int j) {
    const float mean = 0.25f * u.neighbours(i, j);
    const float change = mean - u(i, j);
    next(i, j) = mean;
    return static_cast<double>(change * change);
  });
}

} // namespace jacobi

class Jacobi : public Peer {
public:
  explicit Jacobi(int n) : u_(n), next_(n) {}

  void restart() override {
    make_rough(u_.view());
    changes_ = 0;
    finish();
  }

  void run(int steps) override { iterate(steps, jacobi::plain_step); }
  void run_fused(int steps) override { iterate(steps, jacobi::fused_step); }
  double checksum() override { return weighted_sum(u_.view()) + changes_; }

private:
  void iterate(int steps, double (*take_step)(View<float>, View<float>)) {
    for (int step = 0; step < steps; ++step) {
      changes_ += take_step(next_.view(), u_.view());
      std::swap(u_, next_);
    }
  }

  Grid<float> u_, next_;
  double changes_ = 0;
};

} // namespace whole::WHOLE_BACKEND
