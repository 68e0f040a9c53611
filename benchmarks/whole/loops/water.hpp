#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace water {

// Cell (i, j) holds the side to its west, or to its north. The far walls are among the zeros around the grid.
struct Sides {
  View<double> speed, flux;

  WHOLE_KERNEL void push(int i, int j, double behind, double ahead) const {
    const double faster = speed(i, j) - 0.5 * (ahead - behind);
    speed(i, j) = faster;
    flux(i, j) = faster * (faster > 0 ? behind : ahead);
  }
};

inline void drain(View<double> depth, View<double> east, View<double> south) {
  for_each_cell(depth.n, [=] WHOLE_KERNEL(int i, int j) {
    depth(i, j) -= 0.0625 * (east(i, j + 1) - east(i, j) + south(i + 1, j) - south(i, j));
  });
}

inline void push_apart(View<double> depth, Sides east, Sides south) {
  for_each_cell(depth.n, depth.n - 1,
                [=] WHOLE_KERNEL(int i, int j) { east.push(i, j + 1, depth(i, j), depth(i, j + 1)); });
  for_each_cell(depth.n - 1, depth.n,
                [=] WHOLE_KERNEL(int i, int j) { south.push(i + 1, j, depth(i, j), depth(i + 1, j)); });
}

// A wall has the same depth on both sides, so nothing flows through it.
inline void push_together(View<double> depth, Sides east, Sides south) {
  for_each_cell(depth.n, [=] WHOLE_KERNEL(int i, int j) {
    const double here = depth(i, j);
    const double west = depth(i, j - 1);
    const double north = depth(i - 1, j);
    east.push(i, j, j > 0 ? west : here, here);
    south.push(i, j, i > 0 ? north : here, here);
  });
}

inline void roughen(View<double> depth) {
  make_rough(depth);
  for_each_cell(depth.n, [=] WHOLE_KERNEL(int i, int j) { depth(i, j) = 1 + depth(i, j) / 8; });
}

} // namespace water

class ShallowWater : public Peer {
public:
  explicit ShallowWater(int n) : depth_(n), eastward_(n), east_flux_(n), southward_(n), south_flux_(n) {}

  void restart() override {
    water::roughen(depth_.view());
    fill_with_zeros(eastward_.view());
    fill_with_zeros(southward_.view());
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) take_step(water::push_apart);
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps, [this] { take_step(water::push_together); });
    finish();
  }

  double checksum() override { return weighted_sum(depth_.view()); }

private:
  void take_step(void (*push)(View<double>, water::Sides, water::Sides)) {
    push(depth_.view(), {eastward_.view(), east_flux_.view()}, {southward_.view(), south_flux_.view()});
    water::drain(depth_.view(), east_flux_.view(), south_flux_.view());
  }

  Grid<double> depth_, eastward_, east_flux_, southward_, south_flux_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
