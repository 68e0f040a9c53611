#include "reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace benchmark {
namespace {

using std::size_t;

float stencil_at(const Problem& problem, size_t plane, size_t row, size_t col) {
  const auto at = [&](size_t i, size_t j, size_t k) { return problem.x[(i * problem.rows + j) * problem.cols + k]; };
  const auto before = [](size_t index) { return index - (index > 0 ? 1 : 0); };
  const auto after = [](size_t index, size_t extent) { return std::min(index + 1, extent - 1); };
  // In 2D there is one plane, so its duplicated neighbours make up the cell's second quarter.
  return 0.25f * at(plane, row, col) +
         0.125f * (at(before(plane), row, col) + at(after(plane, problem.planes), row, col) +
                   at(plane, before(row), col) + at(plane, after(row, problem.rows), col) +
                   at(plane, row, before(col)) + at(plane, row, after(col, problem.cols)));
}

bool every_cell_is_right(const Problem& problem, std::span<const float> result) {
  size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (size_t line = 0; line < problem.planes * problem.rows; ++line) {
    for (size_t col = 0; col < problem.cols; ++col) {
      const size_t i = line * problem.cols + col;
      const float expected = problem.work == Work::Saxpy
                                 ? 0.5f * problem.y[i] + problem.x[i]
                                 : stencil_at(problem, line / problem.rows, line % problem.rows, col);
      wrong += result[i] == expected ? 0U : 1U;
    }
  }
  return wrong == 0;
}

} // namespace

std::vector<float> make_input(size_t size, unsigned seed) {
  std::vector<float> values(size);
#pragma omp parallel for
  for (size_t i = 0; i < size; ++i) {
    std::uint64_t bits = (i + (std::uint64_t{seed} << 40)) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 31)) * 0xd6e8feb86659fd93;
    values[i] = static_cast<float>((bits >> 32) % 7) - 3;
  }
  return values;
}

Problem make_problem(Work work, std::span<const float> x, std::span<const float> y) {
  const size_t rows = size_t{1} << std::bit_width(x.size() / 2) / 2;
  if (work != Work::Stencil3D) return {work, 1, rows, x.size() / rows, x, y};
  const size_t side = static_cast<size_t>(std::cbrt(x.size())) / 8 * 8;
  return {work, side, side, side, x.first(side * side * side), y.first(side * side * side)};
}

bool is_right(const Problem& problem, std::span<const float> result) {
  const auto& [work, planes, rows, cols, x, y] = problem;
  if (work == Work::Sum) return result[0] == std::reduce(x.begin(), x.end(), 0.0);
  if (work == Work::Dot) return result[0] == std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0);
  if (work != Work::Scan) return every_cell_is_right(problem, result);
  float total = 0;
  return std::ranges::equal(x, result, [&](float next, float scanned) { return (total += next) == scanned; });
}

} // namespace benchmark
