// Training kernels for each skeleton and kind of arithmetic, generated for float and for double.
#include "tools/calibration/kernels.hpp"

#include <asterism/asterism.hpp>

namespace asterism::tools {
namespace {

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define TRAINING_FUNCTIONS(T)                                                                                          \
  ASTERISM_FUNCTION(T, stream_##T, (T x, T y), { return x + y; });                                                     \
  ASTERISM_FUNCTION(T, straight_##T, (T x, T y), {                                                                     \
    T a = x;                                                                                                           \
    T b = y;                                                                                                           \
    for (int turn = 0; turn < 12; ++turn) {                                                                            \
      a = a * (T)0.5 + b * (T)0.25;                                                                                    \
      b = b * (T)0.75 + x * a * (T)0.01;                                                                               \
    }                                                                                                                  \
    return a + b;                                                                                                      \
  });                                                                                                                  \
  ASTERISM_FUNCTION(T, chain_##T, (T x, int turns), {                                                                  \
    T a = x;                                                                                                           \
    for (int turn = 0; turn < turns; ++turn) a = a * (T)0.5 + x;                                                       \
    return a;                                                                                                          \
  });                                                                                                                  \
  ASTERISM_FUNCTION(T, sweep_##T, (T x, Vec<T> all), {                                                                 \
    T sum = 0;                                                                                                         \
    for (size_t k = 0; k < all.size; ++k) {                                                                            \
      const T d = all(k) - x;                                                                                          \
      const T e = d * d + x;                                                                                           \
      sum += (e * d + e) * (e - d * x) * (d + e * e);                                                                  \
    }                                                                                                                  \
    return sum;                                                                                                        \
  });                                                                                                                  \
  ASTERISM_FUNCTION(T, roots_##T, (T x, T y), { return sqrt(x / (y + 1) + sqrt(x + 2) / (x + y)); });                  \
  ASTERISM_FUNCTION(T, calls_##T, (T x, int turns), {                                                                  \
    T sum = 0;                                                                                                         \
    for (int turn = 1; turn <= turns; ++turn) {                                                                        \
      const T at = x + (T)turn / 64;                                                                                   \
      sum += exp(-at) * sin(at) + log(at);                                                                             \
    }                                                                                                                  \
    return sum;                                                                                                        \
  });                                                                                                                  \
  ASTERISM_FUNCTION(T, quotients_##T, (T x, int turns), {                                                              \
    T sum = 0;                                                                                                         \
    for (int turn = 1; turn <= turns; ++turn) sum += x / sqrt(x + (T)turn);                                            \
    return sum;                                                                                                        \
  });                                                                                                                  \
  ASTERISM_FUNCTION(T, pair_##T, (T a, T b), { return (a * b + 1) / (a * a + b * b) + a * (b - a); });                 \
  ASTERISM_FUNCTION(T, cross_##T, (Region2D<T> r),                                                                     \
                    { return r(-1, -1) + r(-1, 1) + r(1, -1) + r(1, 1) - 3 * r(0, 0) + r(0, 1) * r(0, -1); })

#define TRAINING_KERNELS(T)                                                                                            \
  kernels_of<T>(stream_##T, straight_##T, chain_##T, sweep_##T, roots_##T, calls_##T, quotients_##T, pair_##T, cross_##T)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

TRAINING_FUNCTIONS(float);
TRAINING_FUNCTIONS(double);

template <class T>
std::vector<Kernel> kernels_of(auto stream, auto straight, auto chain, auto sweep, auto roots, auto calls,
                               auto quotients, auto pair, auto cross) {
  const auto kernel = [](const char* name, std::vector<int> settings, auto call) {
    return Kernel{std::string(name) + (sizeof(T) == 4 ? ", float" : ", double"), std::move(settings),
                  [call](Inputs& inputs, int setting) -> Kernel::Run {
                    return [call, &arrays = inputs.of<T>(), setting] { call(arrays, setting); };
                  }};
  };
  const auto of_two = [](auto function) {
    return [function](Arrays<T>& a, int) { Map(function)(flat(a.out), flat(a.x), flat(a.y)); };
  };
  const auto looping = [](auto function) {
    return [function](Arrays<T>& a, int turns) { Map(function)(flat(a.out), flat(a.x), turns); };
  };
  const auto table = std::make_shared<Vector<T>>(256, T(1));
  return {
      kernel("stream", {0}, of_two(stream)),
      kernel("chain", {8, 256}, looping(chain)),
      kernel("calls", {1, 16}, looping(calls)),
      kernel("polynomial", {0}, of_two(straight)),
      kernel("sweep", {0}, [=](Arrays<T>& a, int) { Map(sweep)(flat(a.out), flat(a.x), whole(*table)); }),
      kernel("stencil", {0}, [=](Arrays<T>& a, int) { MapOverlap(cross).radius(1, 1)(a.out, a.x); }),
      kernel("pairs", {0},
             [=](Arrays<T>& a, int) { MapPairsReduce(pair, std::plus<>{})(flat(a.out), flat(a.x), *table); }),
      kernel("sum", {0}, [](Arrays<T>& a, int) { static_cast<void>(Reduce(std::plus<>{})(flat(a.x))); }),
      kernel("roots", {0}, of_two(roots)),
      kernel("quotients", {32}, looping(quotients)),
  };
}

} // namespace

std::vector<Kernel> float_kernels() { return TRAINING_KERNELS(float); }

std::vector<Kernel> double_kernels() { return TRAINING_KERNELS(double); }

} // namespace asterism::tools
