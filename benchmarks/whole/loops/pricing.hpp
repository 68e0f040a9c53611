#pragma once

#include "common.hpp"

#include <cmath>

namespace whole::WHOLE_BACKEND {
namespace pricing {

struct Book {
  View<float> spot, years, value, deviation, gain, d, first, second;
};

WHOLE_KERNEL inline float growth(float years) { return 1 + 0.03125f * years; }
WHOLE_KERNEL inline float cumulative(float d) { return 0.5f + 0.5f * d / sqrtf(2 + d * d); }
WHOLE_KERNEL inline float density_at(float d) { return 0.375f / (1 + 0.5f * d * d); }
WHOLE_KERNEL inline float limited(float loss) { return loss < -1 ? -1 : loss; }

inline void set_spots(View<float> spot) {
  make_rough(spot);
  for_each_cell(spot.n, [=] WHOLE_KERNEL(int i, int j) { spot(i, j) = 100 + 16 * spot(i, j); });
}

inline void plain_step(Book b, float volatility) {
  const int n = b.spot.n;
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.deviation(i, j) = volatility * sqrtf(b.years(i, j)); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.gain(i, j) = b.spot(i, j) * growth(b.years(i, j)); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.gain(i, j) -= 105; });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.d(i, j) = b.gain(i, j) / b.deviation(i, j); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.first(i, j) = cumulative(b.d(i, j)); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.first(i, j) *= b.gain(i, j); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.second(i, j) = density_at(b.d(i, j)); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.second(i, j) *= b.deviation(i, j); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { b.first(i, j) = limited(b.first(i, j)); });
  for_each_cell(
      n, [=] WHOLE_KERNEL(int i, int j) { b.value(i, j) += (b.first(i, j) + b.second(i, j)) / growth(b.years(i, j)); });
}

inline void fused_step(Book b, float volatility) {
  for_each_cell(b.spot.n, [=] WHOLE_KERNEL(int i, int j) {
    const float years = b.years(i, j);
    const float deviation = volatility * sqrtf(years);
    const float gain = b.spot(i, j) * growth(years) - 105;
    const float d = gain / deviation;
    b.value(i, j) += (limited(cumulative(d) * gain) + density_at(d) * deviation) / growth(years);
  });
}

} // namespace pricing

class Pricing : public Peer {
public:
  explicit Pricing(int n) : spot_(n), years_(n), value_(n), deviation_(n), gain_(n), d_(n), first_(n), second_(n) {}

  void restart() override {
    pricing::set_spots(spot_.view());
    make_rough(years_.view());
    make_rough(value_.view());
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; ++step) pricing::plain_step(book(), 8 + static_cast<float>(step % 2));
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps / 2, [this] {
      pricing::fused_step(book(), 8);
      pricing::fused_step(book(), 9);
    });
    finish();
  }

  double checksum() override { return weighted_sum(value_.view()); }

private:
  [[nodiscard]] pricing::Book book() const {
    return {spot_.view(), years_.view(), value_.view(), deviation_.view(),
            gain_.view(), d_.view(),     first_.view(), second_.view()};
  }

  Grid<float> spot_, years_, value_, deviation_, gain_, d_, first_, second_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
