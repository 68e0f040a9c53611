// Conjugate gradients for a screened Poisson equation: six calls a step, and the host reads nothing.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_FUNCTION(double, screened, (ast::Region2D<double> v),
                  { return 4.125 * v(0, 0) - (v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1)); });
ASTERISM_FUNCTION(double, add_scaled, (double y, double x, double over, double under),
                  { return y + over / under * x; });
ASTERISM_FUNCTION(double, subtract_scaled, (double y, double x, double over, double under),
                  { return y - over / under * x; });

class ConjugateGradient : public Solver {
public:
  explicit ConjugateGradient(std::size_t n) : x_(n, n), r_(n, n), p_(n, n), ap_(n, n) {}

  void restart() override {
    ast::fill(x_, 0.0);
    make_rough(r_);
    make_rough(p_);
    ast::blas::dot(rr_, r_, r_);
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) {
      five_point(screened)(ap_, p_);
      ast::blas::dot(pap_, p_, ap_);
      ast::Map(add_scaled)(x_, x_, p_, rr_, pap_);
      ast::Map(subtract_scaled)(r_, r_, ap_, rr_, pap_);
      ast::blas::dot(new_rr_, r_, r_);
      ast::Map(add_scaled)(p_, r_, p_, new_rr_, rr_);
      swap(rr_, new_rr_);
    }
    ast::wait();
  }

  double checksum() override { return weighted_sum(x_); }

private:
  ast::Matrix<double> x_, r_, p_, ap_;
  ast::Scalar<double> rr_, new_rr_, pap_;
};

} // namespace whole::ours
