// Whoever tunes the model or the planner on these must write new ones.
#include "calls.hpp"

namespace benchmark {
namespace {

using Floats = ast::Vector<float>;
using Doubles = ast::Vector<double>;
using Words = ast::Vector<std::uint32_t>;
using Picture = ast::Matrix<float>;

ASTERISM_FUNCTION(float, softplus, (float x), { return log1p(exp(-fabs(x))) + max(x, 0.0f); });

ASTERISM_FUNCTION(double, arrhenius, (double heat, double barrier), {
  const double kelvin = 300 + 900 * heat;
  return sqrt(kelvin) * exp(-1000 * barrier / kelvin);
});

ASTERISM_FUNCTION(double, lambert_w, (double x), {
  double w = log(1 + x);
  for (int step = 0; step < 5; ++step) w -= (w - x * exp(-w)) / (1 + w);
  return w;
});

ASTERISM_FUNCTION(float, hue, (float red, float green), { return fabs(atan2(1.7320508f * green, 2 * red - green)); });

ASTERISM_FUNCTION(double, sound_speed, (double density, double pressure),
                  { return sqrt(1.4 * (pressure + 1) / (density + 0.1)); });

ASTERISM_FUNCTION(float, logistic_mean, (float rate, int steps), {
  float x = 0.5f;
  float sum = 0;
  for (int step = 0; step < steps; ++step) {
    x = (1.5f + rate) * x * (1 - x);
    sum += x;
  }
  return sum;
});

ASTERISM_FUNCTION(double, legendre_square, (double x, int degree), {
  double before = 1;
  double now = x;
  for (int n = 2; n <= degree; ++n) {
    const double next = ((2 * n - 1) * x * now - (n - 1) * before) / n;
    before = now;
    now = next;
  }
  return now * now;
});

ASTERISM_FUNCTION(uint32_t, checksum, (uint32_t word), {
  for (int bit = 0; bit < 32; ++bit) word = word >> 1 ^ (0xEDB88320U & (0U - (word & 1)));
  return word >> 12;
});

ASTERISM_FUNCTION(uint32_t, modular_power, (uint32_t base, uint32_t exponent), {
  uint32_t power = 1;
  base %= 65521;
  for (int bit = 0; bit < 12; ++bit) {
    power = power * ((exponent >> bit & 1) != 0 ? base : 1) % 65521;
    base = base * base % 65521;
  }
  return power;
});

ASTERISM_FUNCTION(float, bin_by_search, (float x, ast::Vec<float> edges), {
  size_t below = 0;
  for (int level = 9; level >= 0; --level) below += edges(below + (1UL << level)) < x ? 1UL << level : 0;
  return (float)below;
});

ASTERISM_FUNCTION(float, fourier_power, (float frequency, ast::Vec<float> signal), {
  float sum = 0;
  for (size_t k = 0; k < signal.size; ++k) sum += signal(k) * cos(frequency * (float)k);
  return sum * sum;
});

ASTERISM_FUNCTION(float, inverse_distances, (float x, ast::Vec<float> sites), {
  float sum = 0;
  for (size_t k = 0; k < sites.size; ++k) sum += 1 / (0.01f + fabs(x - sites(k)));
  return sum;
});

ASTERISM_FUNCTION(float, hellinger, (float p, float q), { return (sqrt(p) - sqrt(q)) * (sqrt(p) - sqrt(q)); });

ASTERISM_FUNCTION(float, log_cosh_loss, (float a, float b), { return log(cosh(a - b)); });

ASTERISM_FUNCTION(float, vorticity_square, (ast::Region2D<float> r), {
  const float curl = 8 * (r(0, 1) - r(0, -1) - r(1, 0) + r(-1, 0)) - r(0, 2) + r(0, -2) + r(2, 0) - r(-2, 0);
  return curl * curl;
});

ASTERISM_FUNCTION(float, corner_response, (ast::Region2D<float> r), {
  float xx = 0;
  float xy = 0;
  float yy = 0;
  for (int down = -2; down <= 2; ++down)
    for (int across = -2; across <= 2; ++across) {
      const float x = r(down, across + 1) - r(down, across - 1);
      const float y = r(down + 1, across) - r(down - 1, across);
      xx += x * x;
      xy += x * y;
      yy += y * y;
    }
  return fabs(xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy));
});

ASTERISM_FUNCTION(float, soft_maximum, (ast::Region2D<float> r), {
  float sum = 0;
  for (int down = -1; down <= 1; ++down)
    for (int across = -1; across <= 1; ++across) sum += exp(4 * r(down, across));
  return log(sum) / 4;
});

ASTERISM_FUNCTION(uint8_t, local_range, (ast::Region2D<uint8_t> r), {
  int least = 255;
  int most = 0;
  for (int down = -4; down <= 4; ++down)
    for (int across = -4; across <= 4; ++across) {
      least = min(least, (int)r(down, across));
      most = max(most, (int)r(down, across));
    }
  return (uint8_t)(most - least);
});

ASTERISM_FUNCTION(double, curvature, (ast::Region2D<double> r), {
  const double x = r(0, 1) - r(0, -1);
  const double y = r(1, 0) - r(-1, 0);
  return fabs(r(0, 1) + r(0, -1) + r(1, 0) + r(-1, 0) - 4 * r(0, 0)) / pow(1 + x * x + y * y, 1.5);
});

ASTERISM_FUNCTION(float, allen_cahn, (ast::Region2D<float> r), {
  const float own = r(0, 0);
  return own + 0.1f * (r(-1, 0) + r(1, 0) + r(0, -1) + r(0, 1) - 3 * own - own * own * own);
});

Doubles doubles(std::size_t count, double top = 1) { return filled(Doubles(count), top); }

Words words(std::size_t count, double top) { return filled(Words(count), top); }

} // namespace

std::vector<Program> unseen_programs() {
  using Bytes = ast::Matrix<std::uint8_t>;
  return {
      sized("softplus", 22, [](size_t n) { return mapping(softplus, Floats(n), floats(n, 4)); }),
      sized("arrhenius", 22, [](size_t n) { return mapping(arrhenius, Doubles(n), doubles(n), doubles(n, 2)); }),
      sized("lambert-w", 21, [](size_t n) { return mapping(lambert_w, Doubles(n), doubles(n, 10)); }),
      sized("hue", 22, [](size_t n) { return mapping(hue, Floats(n), floats(n), floats(n, 2)); }),
      sized("sound-speed", 23, [](size_t n) { return mapping(sound_speed, Doubles(n), doubles(n), doubles(n, 2)); }),
      sized("logistic", 20, [](size_t n) { return mapping(logistic_mean, Floats(n), floats(n), 300); }),
      sized("legendre", 20, [](size_t n) { return mapping(legendre_square, Doubles(n), doubles(n), 30); }),
      sized("checksum", 23, [](size_t n) { return mapping(checksum, Words(n), words(n, 4e9)); }),
      sized("modular-power", 22,
            [](size_t n) { return mapping(modular_power, Words(n), words(n, 4e9), words(n, 4096)); }),
      sized("bin-search", 22, [](size_t n) { return looking_up(bin_by_search, floats(1024), floats(n)); }),
      sized("fourier", 18, [](size_t n) { return looking_up(fourier_power, floats(128), floats(n)); }),
      sized("inverse-distances", 20, [](size_t n) { return looking_up(inverse_distances, floats(64), floats(n)); }),
      sized("hellinger", 24, [](size_t n) { return folding(hellinger, std::plus<>{}, n); }),
      sized("log-cosh", 22, [](size_t n) { return folding(log_cosh_loss, std::plus<>{}, n); }),
      sized("vorticity", 12, [](size_t n) { return filtering<Picture>(vorticity_square, 2, n, 3000); }),
      sized("corners", 11, [](size_t n) { return filtering<Picture>(corner_response, 3, n, 1920); }),
      sized("soft-maximum", 11, [](size_t n) { return filtering<Picture>(soft_maximum, 1, n, 2048); }),
      sized("local-range", 11, [](size_t n) { return filtering<Bytes>(local_range, 4, n, 3840, 256); }),
      sized("curvature", 11, [](size_t n) { return filtering<ast::Matrix<double>>(curvature, 1, n, 1801); }),
      sized("allen-cahn", 12, [](size_t n) { return filtering<Picture>(allen_cahn, 1, n, 4096); }),
  };
}

} // namespace benchmark
