#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace sor {

inline void step(View<double> u, View<double> source) {
  for (int colour = 0; colour < 2; ++colour)
    for_each_cell_of_colour(u.n, colour, [=] WHOLE_KERNEL(int i, int j) {
      u(i, j) += 1.5 * (0.25 * (u.neighbours(i, j) + source(i, j)) - u(i, j));
    });
}

} // namespace sor

// Black cells need the new red ones, so the two loops of a step stay apart.
class OverRelaxation : public Peer {
public:
  explicit OverRelaxation(int n) : u_(n), source_(n) {}

  void restart() override {
    make_rough(u_.view());
    make_rough(source_.view());
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) sor::step(u_.view(), source_.view());
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps, [this] { sor::step(u_.view(), source_.view()); });
    finish();
  }

  double checksum() override { return weighted_sum(u_.view()); }

private:
  Grid<double> u_, source_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
