#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace saxpy {

inline void fill(float* values, std::size_t count, float value) {
  for_each_index(count, [=] WHOLE_KERNEL(std::size_t index) { values[index] = value; });
}

inline void step(float* y, const float* x, std::size_t count, float a) {
  for_each_index(count, [=] WHOLE_KERNEL(std::size_t index) { y[index] += a * x[index]; });
}

inline double sum(View<float> values) {
  return sum_to_host(values.n, [=] WHOLE_KERNEL(int i, int j) { return static_cast<double>(values(i, j)); });
}

} // namespace saxpy

// This one measures launches, so run_fused() fuses nothing: it replays the same kernels, as one graph.
class Saxpy : public Peer {
public:
  explicit Saxpy(int n)
      : n_(n), count_(static_cast<std::size_t>(n) * static_cast<std::size_t>(n)), x_(count_), y_(count_) {}

  void restart() override {
    saxpy::fill(x_.data(), count_, 0.5f);
    saxpy::fill(y_.data(), count_, 1.f);
    finish();
  }

  void run(int steps) override {
    queue(steps);
    finish();
  }

  void run_fused(int steps) override {
    replay_(1, [this, steps] { queue(steps); });
    finish();
  }

  double checksum() override { return saxpy::sum({y_.data(), n_, n_}); }

private:
  void queue(int steps) const {
    for (int step = 0; step < steps; ++step) saxpy::step(y_.data(), x_.data(), count_, 0.25f);
  }

  int n_;
  std::size_t count_;
  Array<float> x_, y_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
