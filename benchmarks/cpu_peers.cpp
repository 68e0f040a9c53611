// OpenMP and oneTBB, built with -O3 -march=native, on huge pages that the threads touch first.
#include "problem.hpp"

#include <omp.h>
#include <sys/mman.h>
#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_scan.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace benchmark {
namespace {

using std::size_t;
using Range = tbb::blocked_range<size_t>;

constexpr size_t huge_page = size_t{2} << 20;
constexpr size_t grain = size_t{1} << 16;
// Three planes of this many rows stay in the L2 cache.
constexpr size_t band_rows = 32;

// Several vector accumulators, since one would wait for each addition.
template <class Term>
float add_up(size_t first, size_t last, Term term) {
  constexpr size_t lanes = 64;
  float totals[lanes] = {};
  for (; first + lanes <= last; first += lanes)
#pragma omp simd
    for (size_t lane = 0; lane < lanes; ++lane) totals[lane] += term(first + lane);
  for (; first < last; ++first) totals[0] += term(first);
  return std::reduce(totals, totals + lanes);
}

class Arrays {
public:
  explicit Arrays(const Problem& given)
      : problem(given), size(given.x.size()), memory_(std::aligned_alloc(huge_page, 2 * padded_bytes()), std::free),
        x(static_cast<float*>(memory_.get())),
        // NOLINTNEXTLINE(bugprone-sizeof-expression)
        y(x + padded_bytes() / sizeof(float) + 320) { // out of step with x, so that loads do not wait for stores
    madvise(memory_.get(), 2 * padded_bytes(), MADV_HUGEPAGE);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < size; ++i) {
      x[i] = given.x[i];
      y[i] = given.y[i];
    }
  }

  void saxpy(size_t first, size_t last) const {
#pragma omp simd
    for (size_t i = first; i < last; ++i) y[i] = 0.5f * y[i] + x[i];
  }

  [[nodiscard]] float sum(size_t first, size_t last) const {
    return add_up(first, last, [this](size_t i) { return x[i]; });
  }

  [[nodiscard]] float dot(size_t first, size_t last) const {
    return add_up(first, last, [this](size_t i) { return x[i] * y[i]; });
  }

  [[nodiscard]] float scan(size_t first, size_t last, float total) const {
    const float* const in = x;
    float* const out = y;
#pragma omp simd reduction(inscan, + : total)
    for (size_t i = first; i < last; ++i) {
      total += in[i];
#pragma omp scan inclusive(total)
      out[i] = total;
    }
    return total;
  }

  template <bool Is3D>
  void stencil_row(size_t plane, size_t row) const {
    const size_t cols = problem.cols;
    const size_t start = (plane * problem.rows + row) * cols;
    const float* const here = x + start;
    const float* const north = row > 0 ? here - cols : here;
    const float* const south = row + 1 < problem.rows ? here + cols : here;
    const float* const below = plane > 0 ? here - problem.rows * cols : here;
    const float* const above = plane + 1 < problem.planes ? here + problem.rows * cols : here;
    float* const out = y + start;
    const auto cell = [=](size_t col, size_t west, size_t east) {
      const float around = north[col] + here[west] + here[east] + south[col];
      return Is3D ? 0.25f * here[col] + 0.125f * (around + below[col] + above[col])
                  : 0.5f * here[col] + 0.125f * around;
    };
    out[0] = cell(0, 0, 1);
#pragma omp simd
    for (size_t col = 1; col < cols - 1; ++col) out[col] = cell(col, col - 1, col + 1);
    out[cols - 1] = cell(cols - 1, cols - 2, cols - 1);
  }

  void stencil_band(size_t plane, size_t band) const {
    for (size_t row = band * band_rows; row < std::min(problem.rows, (band + 1) * band_rows); ++row)
      stencil_row<true>(plane, row);
  }

  [[nodiscard]] size_t bands() const { return (problem.rows + band_rows - 1) / band_rows; }

  Problem problem;
  size_t size;

private:
  [[nodiscard]] size_t padded_bytes() const { return (size * sizeof(float) / huge_page + 2) * huge_page; }

  std::unique_ptr<void, decltype(&std::free)> memory_;

public:
  float* x;
  float* y;
  float value = 0;
};

// Each thread sums a block and scans it while it is still in its cache, so the input is read from memory once.
void scan_with_openmp(const Arrays& arrays) {
  constexpr size_t block = size_t{1} << 16;
  std::vector<float> totals(2 * static_cast<size_t>(omp_get_max_threads()));
#pragma omp parallel
  {
    const auto threads = static_cast<size_t>(omp_get_num_threads());
    const auto thread = static_cast<size_t>(omp_get_thread_num());
    float carry = 0;
    for (size_t round = 0; round * threads * block < arrays.size; ++round) {
      float* const shared = totals.data() + round % 2 * threads;
      const size_t first = std::min(arrays.size, (round * threads + thread) * block);
      const size_t last = std::min(arrays.size, first + block);
      shared[thread] = arrays.sum(first, last);
#pragma omp barrier
      static_cast<void>(arrays.scan(first, last, std::accumulate(shared, shared + thread, carry)));
      carry = std::accumulate(shared, shared + threads, carry);
    }
  }
}

void run_openmp(Arrays& arrays) {
  const Problem& problem = arrays.problem;
  float total = 0;
  if (problem.work == Work::Scan) {
    scan_with_openmp(arrays);
  } else if (problem.work == Work::Stencil2D) {
#pragma omp parallel for schedule(static)
    for (size_t row = 0; row < problem.rows; ++row) arrays.stencil_row<false>(0, row);
  } else if (problem.work == Work::Stencil3D) {
#pragma omp parallel for collapse(2) schedule(static)
    for (size_t band = 0; band < arrays.bands(); ++band)
      for (size_t plane = 0; plane < problem.planes; ++plane) arrays.stencil_band(plane, band);
  } else {
#pragma omp parallel for schedule(static) reduction(+ : total)
    for (size_t first = 0; first < arrays.size; first += grain) {
      const size_t last = std::min(arrays.size, first + grain);
      if (problem.work == Work::Saxpy) arrays.saxpy(first, last);
      else total += problem.work == Work::Sum ? arrays.sum(first, last) : arrays.dot(first, last);
    }
  }
  arrays.value = total;
}

void run_tbb(Arrays& arrays) {
  const Problem& problem = arrays.problem;
  const Range all(0, arrays.size, grain);
  const auto add_range = [&](const Range& r, float total) {
    return total + (problem.work == Work::Dot ? arrays.dot(r.begin(), r.end()) : arrays.sum(r.begin(), r.end()));
  };
  const auto scan_range = [&](const Range& r, float total, bool is_final) {
    return is_final ? arrays.scan(r.begin(), r.end(), total) : add_range(r, total);
  };
  const auto stencil_block = [&](const tbb::blocked_range2d<size_t>& block) {
    for (size_t band = block.rows().begin(); band < block.rows().end(); ++band)
      for (size_t plane = block.cols().begin(); plane < block.cols().end(); ++plane) arrays.stencil_band(plane, band);
  };
  switch (problem.work) {
  case Work::Saxpy: tbb::parallel_for(all, [&](const Range& r) { arrays.saxpy(r.begin(), r.end()); }); break;
  case Work::Sum:
  case Work::Dot: arrays.value = tbb::parallel_reduce(all, 0.0f, add_range, std::plus<>{}); break;
  case Work::Scan: tbb::parallel_scan(all, 0.0f, scan_range, std::plus<>{}); break;
  case Work::Stencil2D:
    tbb::parallel_for(Range(0, problem.rows, 32), [&](const Range& r) {
      for (size_t row = r.begin(); row < r.end(); ++row) arrays.stencil_row<false>(0, row);
    });
    break;
  case Work::Stencil3D:
    tbb::parallel_for(tbb::blocked_range2d<size_t>(0, arrays.bands(), 1, 0, problem.planes, 32), stencil_block);
  }
}

Contender enter(const char* name, const Problem& problem, void (*run)(Arrays&)) {
  const auto arrays = std::make_shared<Arrays>(problem);
  const auto result_passes = [arrays](const Check& check) {
    return gives_a_value(arrays->problem.work) ? check({&arrays->value, 1}) : check({arrays->y, arrays->size});
  };
  return {name, [arrays, run] { run(*arrays); }, [] {}, result_passes};
}

} // namespace

std::vector<Contender> cpu_peers(const Problem& problem) {
  return {enter("OpenMP", problem, run_openmp), enter("oneTBB", problem, run_tbb)};
}

} // namespace benchmark
