// Fisher's equation by the classical Runge-Kutta method: four stencils and four maps a step.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_FUNCTION(float, fisher, (ast::Region2D<float> v),
                  { return v(-1, 0) + v(1, 0) + v(0, -1) + v(0, 1) - v(0, 0) * (3 + v(0, 0)); });
ASTERISM_FUNCTION(float, euler, (float y, float rate, float dt), { return y + dt * rate; });
ASTERISM_FUNCTION(float, combine_rates, (float y, float k1, float k2, float k3, float k4, float dt),
                  { return y + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4); });

class RungeKutta : public Solver {
public:
  explicit RungeKutta(std::size_t n) : y_(n, n), trial_(n, n), k1_(n, n), k2_(n, n), k3_(n, n), k4_(n, n) {}

  void restart() override {
    make_rough(y_);
    ast::wait();
  }

  void run(int steps) override {
    constexpr float dt = 0.03125f;
    const auto rate = five_point(fisher);
    for (int step = 0; step < steps; ++step) {
      rate(k1_, y_);
      ast::Map(euler)(trial_, y_, k1_, dt / 2);
      rate(k2_, trial_);
      ast::Map(euler)(trial_, y_, k2_, dt / 2);
      rate(k3_, trial_);
      ast::Map(euler)(trial_, y_, k3_, dt);
      rate(k4_, trial_);
      ast::Map(combine_rates)(y_, y_, k1_, k2_, k3_, k4_, dt);
    }
    ast::wait();
  }

  double checksum() override { return weighted_sum(y_); }

private:
  ast::Matrix<float> y_, trial_, k1_, k2_, k3_, k4_;
};

} // namespace whole::ours
