// The programs in this folder are compiled twice, for OpenMP and for CUDA. Their loops are in free functions, since
// nvcc allows a kernel's lambda neither in a private function nor to capture `this`.
#pragma once

#include "../solver.hpp"

#ifdef __CUDACC__
#include "cuda.cuh"
#else
#include "openmp.hpp"
#endif

namespace whole::WHOLE_BACKEND {

template <class Body>
void for_each_cell(int n, Body body) {
  for_each_cell(n, n, body);
}

// What a loop captures of a Grid.
template <class T>
struct View {
  T* origin;
  std::ptrdiff_t pitch;
  int n;

  WHOLE_KERNEL T& operator()(int i, int j) const { return origin[i * pitch + j]; }
  [[nodiscard]] WHOLE_KERNEL T neighbours(int i, int j) const {
    return (*this)(i - 1, j) + (*this)(i + 1, j) + (*this)(i, j - 1) + (*this)(i, j + 1);
  }
};

// n x n cells with zeros all around, so that no loop tests for an edge. Each row starts on a multiple of 128 bytes.
template <class T>
class Grid {
public:
  explicit Grid(int n)
      : n_(n), pitch_((n / unit + 1) * unit), cells_(static_cast<std::size_t>(unit + (n + 2) * pitch_)) {}
  [[nodiscard]] View<T> view() const { return {cells_.data() + unit + pitch_, pitch_, n_}; }

private:
  static constexpr std::ptrdiff_t unit = 128 / sizeof(T);
  int n_;
  std::ptrdiff_t pitch_;
  Array<T> cells_;
};

inline std::size_t cells_of(int n) { return static_cast<std::size_t>(n) * static_cast<std::size_t>(n); }

template <class T>
void fill_with_zeros(View<T> grid) {
  for_each_cell(grid.n, [=] WHOLE_KERNEL(int i, int j) { grid(i, j) = 0; });
}

template <class T>
void make_rough(View<T> grid) {
  for_each_cell(grid.n, [=] WHOLE_KERNEL(int i, int j) { grid(i, j) = static_cast<T>((5 * i + 3 * j) % 13 + 1) / 16; });
}

template <class T>
double weighted_sum(View<T> grid) {
  return sum_to_host(
      grid.n, [=] WHOLE_KERNEL(int i, int j) { return static_cast<double>(grid(i, j)) * ((i + 2 * j) % 7 + 1); });
}

} // namespace whole::WHOLE_BACKEND
