// Whoever tunes the model or the planner on these must move them among the others, and write new ones.
#include "calls.hpp"

namespace benchmark {
namespace {

using Floats = ast::Vector<float>;
using Doubles = ast::Vector<double>;
using Words = ast::Vector<std::uint32_t>;
using Picture = ast::Matrix<float>;

ASTERISM_FUNCTION(float, gelu, (float x), { return 0.5f * x * (1 + erf(0.70710678f * x)); });

ASTERISM_FUNCTION(double, planck, (double wavelength, double heat), {
  const double w = wavelength + 0.1;
  return 1 / (w * w * w * w * w * expm1(1.44 / (w * (heat + 0.5))));
});

ASTERISM_FUNCTION(double, eccentric_anomaly, (double mean, double eccentricity), {
  double anomaly = mean;
  for (int step = 0; step < 6; ++step)
    anomaly -= (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
  return anomaly;
});

ASTERISM_FUNCTION(float, srgb, (float linear), {
  if (linear < 0.0031308f) return 12.92f * linear;
  return 1.055f * pow(linear, 1 / 2.4f) - 0.055f;
});

ASTERISM_FUNCTION(double, van_der_waals, (double volume, double heat), {
  const double v = volume + 0.5;
  return 8 * (heat + 1) / (3 * v - 1) - 3 / (v * v);
});

ASTERISM_FUNCTION(float, oscillator_energy, (float start, int steps), {
  float place = start;
  float speed = 0;
  for (int step = 0; step < steps; ++step) {
    speed -= 0.01f * (place + place * place * place);
    place += 0.01f * speed;
  }
  return speed * speed + place * place;
});

ASTERISM_FUNCTION(double, annuity, (double rate, int years), {
  double value = 0;
  double discount = 1;
  for (int year = 0; year < years; ++year) {
    discount /= 1 + rate;
    value += discount;
  }
  return value;
});

ASTERISM_FUNCTION(uint32_t, enciphered, (uint32_t left, uint32_t right), {
  uint32_t sum = 0;
  for (int turn = 0; turn < 32; ++turn) {
    sum += 0x9E3779B9U;
    left += ((right << 4) + 17) ^ (right + sum) ^ ((right >> 5) + 91);
    right += ((left << 4) + 53) ^ (left + sum) ^ ((left >> 5) + 29);
  }
  return (left ^ right) >> 16;
});

ASTERISM_FUNCTION(uint32_t, digit_sum, (uint32_t number), {
  uint32_t sum = 0;
  for (int digit = 0; digit < 10; ++digit) {
    sum += number % 10;
    number /= 10;
  }
  return sum;
});

ASTERISM_FUNCTION(float, interpolated, (float x, ast::Vec<float> table), {
  const float place = x * (float)(table.size - 1);
  const size_t below = (size_t)place;
  return table(below) + (place - (float)below) * (table(below + 1) - table(below));
});

ASTERISM_FUNCTION(float, density_estimate, (float x, ast::Vec<float> samples), {
  float sum = 0;
  for (size_t k = 0; k < samples.size; ++k) sum += exp(-50 * (x - samples(k)) * (x - samples(k)));
  return sum;
});

ASTERISM_FUNCTION(float, rank_among, (float x, ast::Vec<float> others), {
  int below = 0;
  for (size_t k = 0; k < others.size; ++k) below += others(k) < x ? 1 : 0;
  return (float)below;
});

ASTERISM_FUNCTION(float, cross_entropy, (float p, float q), { return -p * log(0.5f * q + 1e-3f); });

ASTERISM_FUNCTION(float, canberra, (float a, float b), { return fabs(a - b) / (fabs(a) + fabs(b) + 1e-6f); });

ASTERISM_FUNCTION(float, biharmonic, (ast::Region2D<float> r), {
  const float sum = 20 * r(0, 0) - 8 * (r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1)) +
                    2 * (r(-1, -1) + r(-1, 1) + r(1, -1) + r(1, 1)) + r(-2, 0) + r(2, 0) + r(0, -2) + r(0, 2);
  return fabs(sum);
});

ASTERISM_FUNCTION(float, perona_malik, (ast::Region2D<float> r), {
  const float steps[4] = {r(-1, 0) - r(0, 0), r(1, 0) - r(0, 0), r(0, -1) - r(0, 0), r(0, 1) - r(0, 0)};
  float flow = 0;
  for (int side = 0; side < 4; ++side) flow += steps[side] * exp(-4 * steps[side] * steps[side]);
  return r(0, 0) + 0.2f * flow;
});

ASTERISM_FUNCTION(float, local_deviation, (ast::Region2D<float> r), {
  float sum = 0;
  float squares = 0;
  for (int down = -5; down <= 5; ++down)
    for (int across = -5; across <= 5; ++across) {
      sum += r(down, across);
      squares += r(down, across) * r(down, across);
    }
  return sqrt(fabs(squares / 121 - sum * sum / (121 * 121)));
});

ASTERISM_FUNCTION(uint8_t, census, (ast::Region2D<uint8_t> r), {
  int darker = 0;
  for (int down = -2; down <= 2; ++down)
    for (int across = -2; across <= 2; ++across) darker += r(down, across) < r(0, 0) ? 1 : 0;
  return (uint8_t)darker;
});

ASTERISM_FUNCTION(double, slope_angle, (ast::Region2D<double> r),
                  { return atan(hypot(r(0, 1) - r(0, -1), r(1, 0) - r(-1, 0))); });

ASTERISM_FUNCTION(float, limited_slope, (ast::Region2D<float> r), {
  const float left = r(0, 0) - r(0, -1);
  const float right = r(0, 1) - r(0, 0);
  return r(0, 0) + 0.5f * (max(0.0f, min(left, right)) + min(0.0f, max(left, right)));
});

Doubles doubles(std::size_t count, double top = 1) { return filled(Doubles(count), top); }

Words words(std::size_t count, double top) { return filled(Words(count), top); }

} // namespace

std::vector<Program> unseen_programs() {
  using Bytes = ast::Matrix<std::uint8_t>;
  return {
      sized("gelu", 22, [](size_t n) { return mapping(gelu, Floats(n), floats(n, 4)); }),
      sized("planck", 21, [](size_t n) { return mapping(planck, Doubles(n), doubles(n), doubles(n, 2)); }),
      sized("kepler", 20,
            [](size_t n) { return mapping(eccentric_anomaly, Doubles(n), doubles(n, 6), doubles(n, 0.5)); }),
      sized("srgb", 22, [](size_t n) { return mapping(srgb, Floats(n), floats(n)); }),
      sized("van-der-waals", 22,
            [](size_t n) { return mapping(van_der_waals, Doubles(n), doubles(n), doubles(n, 2)); }),
      sized("oscillator", 19, [](size_t n) { return mapping(oscillator_energy, Floats(n), floats(n), 200); }),
      sized("annuity", 20, [](size_t n) { return mapping(annuity, Doubles(n), doubles(n, 0.1), 40); }),
      sized("cipher", 22, [](size_t n) { return mapping(enciphered, Words(n), words(n, 4e9), words(n, 1e9)); }),
      sized("digit-sum", 23, [](size_t n) { return mapping(digit_sum, Words(n), words(n, 4e9)); }),
      sized("interpolation", 23, [](size_t n) { return looking_up(interpolated, floats(4096), floats(n)); }),
      sized("kernel-density", 18, [](size_t n) { return looking_up(density_estimate, floats(200), floats(n)); }),
      sized("rank", 19, [](size_t n) { return looking_up(rank_among, floats(1000), floats(n)); }),
      sized("cross-entropy", 23, [](size_t n) { return folding(cross_entropy, std::plus<>{}, n); }),
      sized("canberra", 23, [](size_t n) { return folding(canberra, std::plus<>{}, n); }),
      sized("biharmonic", 12, [](size_t n) { return filtering<Picture>(biharmonic, 2, n, 2000); }),
      sized("perona-malik", 11, [](size_t n) { return filtering<Picture>(perona_malik, 1, n, 1500); }),
      sized("local-deviation", 10, [](size_t n) { return filtering<Picture>(local_deviation, 5, n, 1920); }),
      sized("census", 12, [](size_t n) { return filtering<Bytes>(census, 2, n, 3840, 256); }),
      sized("slope", 11, [](size_t n) { return filtering<ast::Matrix<double>>(slope_angle, 1, n, 1201); }),
      sized("minmod", 12, [](size_t n) { return filtering<Picture>(limited_slope, 1, n, 2048); }),
  };
}

} // namespace benchmark
