// Shallow water on a staggered grid with walls: three maps over blocks a step.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_STRUCT(Flow, { double speed, flux; });
ASTERISM_FUNCTION(Flow, pushed, (double speed, double behind, double ahead), {
  Flow flow;
  flow.speed = speed - 0.5 * (ahead - behind);
  flow.flux = flow.speed * (flow.speed > 0 ? behind : ahead);
  return flow;
});
ASTERISM_FUNCTION(double, drained, (double depth, double west, double east, double north, double south),
                  { return depth - 0.0625 * (east - west + south - north); });
ASTERISM_FUNCTION(double, rough_depth, (ast::Index2D at), { return 1 + rough_field(at) / 8; });

class ShallowWater : public Solver {
public:
  explicit ShallowWater(std::size_t n)
      : n_(n), depth_(n, n), eastward_(n, n + 1), east_flux_(n, n + 1), southward_(n + 1, n), south_flux_(n + 1, n) {}

  void restart() override {
    ast::Map(rough_depth)(depth_, ast::indices(n_, n_));
    ast::fill(eastward_, 0);
    ast::fill(southward_, 0);
    ast::wait();
  }

  void run(int steps) override {
    const auto cols_from = [&](auto& grid, int col) { return ast::block(grid, {0, col}, {n_, n_ - 1}); };
    const auto rows_from = [&](auto& grid, int row) { return ast::block(grid, {row, 0}, {n_ - 1, n_}); };
    const auto cells_from = [&](auto& grid, int row, int col) { return ast::block(grid, {row, col}, {n_, n_}); };
    for (int step = 0; step < steps; ++step) {
      ast::Map(pushed)(ast::outputs(cols_from(eastward_, 1), cols_from(east_flux_, 1)), cols_from(eastward_, 1),
                       cols_from(depth_, 0), cols_from(depth_, 1));
      ast::Map(pushed)(ast::outputs(rows_from(southward_, 1), rows_from(south_flux_, 1)), rows_from(southward_, 1),
                       rows_from(depth_, 0), rows_from(depth_, 1));
      ast::Map(drained)(depth_, depth_, cells_from(east_flux_, 0, 0), cells_from(east_flux_, 0, 1),
                        cells_from(south_flux_, 0, 0), cells_from(south_flux_, 1, 0));
    }
    ast::wait();
  }

  double checksum() override { return weighted_sum(depth_); }

private:
  std::size_t n_;
  ast::Matrix<double> depth_, eastward_, east_flux_, southward_, south_flux_;
};

} // namespace whole::ours
