// Seeded sparse matrices, and their plain form to compare with.
#pragma once

#include "support/harness.hpp"

#include <asterism/sparse_matrix.hpp>

#include <map>
#include <random>

using Entries = std::map<std::pair<std::size_t, std::size_t>, int>;

struct Triplets {
  std::size_t rows, cols;
  std::vector<int> row_indices, col_indices, values;

  [[nodiscard]] Entries summed() const {
    Entries entries;
    for (std::size_t at = 0; at < values.size(); ++at) entries[{row_indices[at], col_indices[at]}] += values[at];
    return entries;
  }

  template <class T>
  [[nodiscard]] ast::SparseMatrix<T> matrix() const {
    return ast::SparseMatrix<T>::from_triplets(rows, cols, ast::Vector(row_indices), ast::Vector(col_indices),
                                               ast::Vector<T>(values));
  }
};

// In no order and with repeats. A few rows take most of the entries, and many have none.
inline Triplets skewed_triplets(std::size_t rows, std::size_t cols, std::size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  Triplets made{rows, cols, {}, {}, {}};
  for (std::size_t at = 0; at < count; ++at) {
    const double fraction = std::pow(std::uniform_real_distribution()(engine), 6);
    made.row_indices.push_back(
        static_cast<int>((rows / 3 + static_cast<std::size_t>(fraction * static_cast<double>(rows))) % rows));
    made.col_indices.push_back(static_cast<int>(engine() % cols));
    made.values.push_back(1 + static_cast<int>(engine() % 9));
  }
  return made;
}

template <class T>
void check_entries(const ast::SparseMatrix<T>& matrix, const Entries& entries) {
  std::vector<std::size_t> offsets(matrix.rows() + 1);
  std::vector<std::uint32_t> columns;
  std::vector<T> values;
  for (const auto& [place, value] : entries) {
    ++offsets.at(place.first + 1);
    columns.push_back(static_cast<std::uint32_t>(place.second));
    values.push_back(static_cast<T>(value));
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  check_elements(matrix.offsets(), offsets);
  check_elements(matrix.columns(), columns);
  check_elements(matrix, values);
}
