// Poisson's equation by successive over-relaxation, red cells and then black ones, in place.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_FUNCTION(double, over_relaxed, (ast::Region2D<double> u, double source),
                  { return u(0, 0) + 1.5 * (0.25 * (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1) + source) - u(0, 0)); });

class OverRelaxation : public Solver {
public:
  explicit OverRelaxation(std::size_t n) : u_(n, n), source_(n, n) {}

  void restart() override {
    make_rough(u_);
    make_rough(source_);
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) five_point(over_relaxed).update(ast::Update::RedBlack)(u_, u_, source_);
    ast::wait();
  }

  double checksum() override { return weighted_sum(u_); }

private:
  ast::Matrix<double> u_, source_;
};

} // namespace whole::ours
