// Jacobi's method for Laplace's equation. The host reads the size of each step's change, as a test of convergence does.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_FUNCTION(float, neighbours_mean, (ast::Region2D<float> v),
                  { return 0.25f * (v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1)); });
ASTERISM_FUNCTION(double, squared_change, (float now, float before), { return (now - before) * (now - before); });

class Jacobi : public Solver {
public:
  explicit Jacobi(std::size_t n) : u_(n, n), next_(n, n) {}

  void restart() override {
    make_rough(u_);
    changes_ = 0;
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) {
      five_point(neighbours_mean)(next_, u_);
      changes_ += ast::MapReduce(squared_change, std::plus<>{})(next_, u_);
      swap(u_, next_);
    }
    ast::wait();
  }

  double checksum() override { return weighted_sum(u_) + changes_; }

private:
  ast::Matrix<float> u_, next_;
  double changes_ = 0;
};

} // namespace whole::ours
