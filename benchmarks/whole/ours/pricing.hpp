// Call options in Bachelier's model, priced by a chain of ten small maps, as array code is written. Each step prices
// the book at another volatility and adds that to its value.
#pragma once

#include "common.hpp"

namespace whole::ours {

ASTERISM_FUNCTION(float, spot_at, (ast::Index2D at), { return 100 + 16 * rough_field(at); });
ASTERISM_FUNCTION(float, deviation_after, (float years, float volatility), { return volatility * sqrt(years); });
ASTERISM_FUNCTION(float, forward_price, (float spot, float years), { return spot * (1 + 0.03125f * years); });
// Rational stand-ins for the normal distribution, which keep the benchmark about memory and not about libm.
ASTERISM_FUNCTION(float, cumulative, (float d), { return 0.5f + 0.5f * d / sqrt(2 + d * d); });
ASTERISM_FUNCTION(float, density_at, (float d), { return 0.375f / (1 + 0.5f * d * d); });
ASTERISM_FUNCTION(float, add_discounted, (float value, float first, float second, float years),
                  { return value + (first + second) / (1 + 0.03125f * years); });

class Pricing : public Solver {
public:
  explicit Pricing(std::size_t n)
      : spot_(n, n), years_(n, n), value_(n, n), deviation_(n, n), gain_(n, n), d_(n, n), first_(n, n), second_(n, n) {}

  void restart() override {
    ast::Map(spot_at)(spot_, ast::indices(spot_.rows(), spot_.cols()));
    make_rough(years_);
    make_rough(value_);
    ast::wait();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) {
      ast::Map(deviation_after)(deviation_, years_, 8 + static_cast<float>(step % 2));
      ast::Map(forward_price)(gain_, spot_, years_);
      ast::Map(std::minus<>{})(gain_, gain_, 105.0f);
      ast::Map(std::divides<>{})(d_, gain_, deviation_);
      ast::Map(cumulative)(first_, d_);
      ast::Map(std::multiplies<>{})(first_, first_, gain_);
      ast::Map(density_at)(second_, d_);
      ast::Map(std::multiplies<>{})(second_, second_, deviation_);
      ast::Map(ast::maximum)(first_, first_, -1.0f);
      ast::Map(add_discounted)(value_, value_, first_, second_, years_);
    }
    ast::wait();
  }

  double checksum() override { return weighted_sum(value_); }

private:
  ast::Matrix<float> spot_, years_, value_, deviation_, gain_, d_, first_, second_;
};

} // namespace whole::ours
