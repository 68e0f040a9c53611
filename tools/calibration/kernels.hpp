// The programs from which the platform model is learnt.
#pragma once

#include <asterism/matrix.hpp>
#include <asterism/vector.hpp>

#include <bit>
#include <functional>
#include <memory>
#include <string>

namespace asterism::tools {

// The containers of one size, which is a power of two. All kernels share them.
template <class T>
struct Arrays {
  explicit Arrays(std::size_t size) : x(rows_of(size), size / rows_of(size)), y(x.rows(), x.cols(), T(1)), out(y) {
    // From 0.5 to 1.5, in no order that a branch predictor could learn.
    std::uint64_t state = size;
    for (T& value : x.write()) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      value = T(0.5) + static_cast<T>(state >> 40) / T(1 << 24);
    }
  }
  static std::size_t rows_of(std::size_t size) { return std::size_t{1} << std::countr_zero(size) / 2; }

  Matrix<T> x, y, out;
};

struct Inputs {
  explicit Inputs(std::size_t elements) : size(elements), floats(size), doubles(size) {}

  template <class T>
  Arrays<T>& of() {
    if constexpr (std::is_same_v<T, float>) return floats;
    else return doubles;
  }

  std::size_t size;
  Arrays<float> floats;
  Arrays<double> doubles;
};

struct Kernel {
  using Run = std::function<void()>;

  std::string name;
  std::vector<int> settings; // of its intensity or reach
  // Makes what else it needs, and gives the call to be timed.
  std::function<Run(Inputs&, int setting)> prepare;
};

// The most telling come first in each.
std::vector<Kernel> float_kernels();
std::vector<Kernel> double_kernels();
std::vector<Kernel> access_kernels();

} // namespace asterism::tools
