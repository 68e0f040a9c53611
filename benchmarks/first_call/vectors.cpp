#include "calls.hpp"

namespace benchmark {
namespace {

using Floats = ast::Vector<float>;
using Doubles = ast::Vector<double>;
using ast::Map;

ASTERISM_FUNCTION(float, axpy, (float x, float y, float a), { return a * x + y; });

ASTERISM_FUNCTION(float, gap, (float a, float b), { return fabs(a - 2 * b); });

ASTERISM_FUNCTION(float, normal_below, (float x), { return erfc(-0.70710678f * x) / 2; });

ASTERISM_FUNCTION(float, option_price, (float spot, float years), {
  const float spread = 0.3f * sqrt(years + 0.1f);
  const float d = (log(spot + 0.5f) + 0.065f * years) / spread;
  return (spot + 0.5f) * normal_below(d) - exp(-0.02f * years) * normal_below(d - spread);
});

ASTERISM_FUNCTION(double, great_circle, (double latitude, double longitude), {
  const double north = sin((latitude - 0.9) / 2);
  const double east = sin((longitude - 0.2) / 2);
  return 12742 * asin(sqrt(north * north + 0.62 * cos(latitude) * east * east));
});

ASTERISM_FUNCTION(float, chebyshev_series, (float x, ast::Vec<float> terms), {
  float next = 0;
  float after = 0;
  for (size_t k = terms.size - 1; k > 0; --k) {
    const float present = terms(k) + x * next - after;
    after = next;
    next = present;
  }
  return next * next;
});

ASTERISM_FUNCTION(double, lorenz_height, (double start, int steps), {
  double x = start;
  double y = 1;
  double z = 1;
  for (int step = 0; step < steps; ++step) {
    const double dx = 10 * (y - x);
    const double dy = x * (28 - z) - y;
    z += 0.002 * (x * y - 2.667 * z);
    x += 0.002 * dx;
    y += 0.002 * dy;
  }
  return z;
});

ASTERISM_FUNCTION(double, sum_of_sines, (double x), {
  double sum = 0;
  for (int k = 1; k <= 20; ++k) sum += sin(k * x) / k;
  return sum;
});

ASTERISM_FUNCTION(float, picked, (uint32_t place, ast::Vec<float> all), { return all(place); });

ASTERISM_FUNCTION(float, filtered, (ast::Region1D<float> signal, ast::Vec<float> taps), {
  float sum = 0;
  for (size_t tap = 0; tap < taps.size; ++tap) sum += taps(tap) * signal((int)tap - signal.radius[0]);
  return sum;
});

ASTERISM_FUNCTION(int, dart_hits, (size_t dart, ast::Random r), {
  (void)dart;
  const uint64_t x = ast::bits(&r) / 2;
  const uint64_t y = ast::bits(&r) / 2;
  return x * x + y * y < (uint64_t)1 << 62 ? 1 : 0;
});

ASTERISM_STRUCT(Star, { float x, y, z; });

ASTERISM_FUNCTION(Star, star_at, (float t), {
  const Star star = {t, t * t, 1 - t};
  return star;
});

ASTERISM_FUNCTION(float, potential, (Star a, Star b), {
  const Star d = {a.x - b.x, a.y - b.y, a.z - b.z};
  return rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 1e-3f);
});

ASTERISM_FUNCTION(int, nearest_centre, (float x, float y, ast::Mat<float> centres), {
  int nearest = 0;
  float least = 1e30f;
  for (size_t k = 0; k < centres.rows; ++k) {
    const float distance = (x - centres(k, 0)) * (x - centres(k, 0)) + (y - centres(k, 1)) * (y - centres(k, 1));
    if (distance < least) {
      least = distance;
      nearest = (int)k;
    }
  }
  return nearest;
});

ASTERISM_FUNCTION(uint32_t, common_divisor, (uint32_t a, uint32_t b), {
  while (b != 0) {
    const uint32_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
});

Run saxpy(std::size_t n) { return mapping(axpy, Floats(n), floats(n), floats(n, 2), 3.F); }

Run running_maximum(std::size_t n) {
  const auto by_hand = [](std::size_t at, const std::vector<double>& all) {
    return std::ranges::max(std::span(all).first(at + 1));
  };
  return writing(calling(ast::Scan(ast::maximum)), by_hand, Doubles(n), filled(Doubles(n)));
}

Run fir(std::size_t n) {
  const auto by_hand = [n](std::size_t at, const auto& taps, const auto& signal) {
    return filtered(Patch<float, 1>(signal, {static_cast<long>(n)}, at, 32).region, all_of(taps));
  };
  return writing(calling_with_table(ast::MapOverlap(filtered).radius(32)), by_hand, Floats(n), floats(65), floats(n));
}

Run k_means(std::size_t n) {
  const auto by_hand = [](std::size_t at, const auto& centres, const auto& x, const auto& y) {
    return nearest_centre(x[at], y[at], {centres.data(), 48, 24, 2});
  };
  return writing(calling_with_table(Map(nearest_centre)), by_hand, ast::Vector<int>(n),
                 filled(ast::Matrix<float>(24, 2)), floats(n), floats(n, 0.7));
}

Run stars(std::size_t n, std::size_t others) {
  const auto call = [](const Way& way, Floats& out, const Floats& a, const Floats& b) {
    with(way, ast::MapPairsReduce(potential, std::plus<>{}))(out, ast::lazy(star_at, a), ast::lazy(star_at, b));
  };
  const auto by_hand = [](std::size_t at, const auto& a, const auto& b) {
    double sum = 0;
    for (const float other : b) sum += potential(star_at(a[at]), star_at(other));
    return sum;
  };
  return writing(call, by_hand, Floats(n), floats(n), floats(others));
}

Run darts(std::size_t n) {
  return [n](const Way& way) {
    if (!way.by_hand)
      return static_cast<double>(with(way, ast::MapReduce(dart_hits, std::plus<>{}))(ast::indices(n), ast::random(1)));
    double hits = 0;
    for (std::size_t dart = 0; dart < n; ++dart) hits += dart_hits(dart, ast::detail::random_stream(dart, 1, 0));
    return hits;
  };
}

} // namespace

std::vector<Program> vector_programs() {
  using Words = ast::Vector<std::uint32_t>;
  return {
      sized("saxpy", 23, saxpy),
      sized("short-saxpy", 15, saxpy),
      sized("dot", 23, [](size_t n) { return folding(std::multiplies<>{}, std::plus<>{}, n); }),
      sized("largest-gap", 21, [](size_t n) { return folding(gap, ast::maximum, n); }),
      sized("running-maximum", 22, running_maximum),
      sized("black-scholes", 22, [](size_t n) { return mapping(option_price, Floats(n), floats(n), floats(n, 2)); }),
      sized("haversine", 21,
            [](size_t n) { return mapping(great_circle, Doubles(n), filled(Doubles(n)), filled(Doubles(n), 3)); }),
      sized("chebyshev", 21, [](size_t n) { return looking_up(chebyshev_series, floats(48), floats(n)); }),
      sized("lorenz", 17, [](size_t n) { return mapping(lorenz_height, Doubles(n), filled(Doubles(n)), 500); }),
      sized("sines", 20, [](size_t n) { return mapping(sum_of_sines, Doubles(n), filled(Doubles(n), 3)); }),
      sized("gather", 22,
            [](size_t n) { return looking_up(picked, floats(n), filled(Words(n), static_cast<double>(n))); }),
      sized("fir", 21, fir),
      sized("monte-carlo", 23, darts),
      sized("n-body", 15, [](size_t n) { return stars(n, 16384); }),
      sized("small-n-body", 9, [](size_t n) { return stars(n, 512); }),
      sized("k-means", 21, k_means),
      sized("gcd", 21,
            [](size_t n) {
              return mapping(common_divisor, Words(n), filled(Words(n), 1e9 + 7), filled(Words(n), 7e8 + 1));
            }),
  };
}

} // namespace benchmark
