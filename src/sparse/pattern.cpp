#include <asterism/detail/sparse_pattern.hpp>

#include "src/sparse/ranks_columns.hpp"

#include <algorithm>

namespace asterism::detail {

using std::to_string;

SparsePattern::SparsePattern(std::size_t col_count, Vector<std::size_t> row_offsets,
                             Vector<std::uint32_t> entry_columns)
    : cols(col_count), offsets(std::move(row_offsets)), columns(std::move(entry_columns)) {
  const auto on_host = offsets.read();
  const auto rows = std::make_shared<RowTable>(std::span(on_host.data(), on_host.size()));
  if (is_collective()) rows->columns_of_ranks = find_columns_of_ranks(*rows, columns, cols);
  table = rows;
  chunks = Vector<std::size_t>(2 * table->chunks().size());
  std::memcpy(chunks.write().data(), table->chunks().data(), table->chunks().size_bytes());
}

const SparsePattern& SparsePattern::none() {
  const Alone alone;
  static const auto* const pattern = new SparsePattern(0, {0}, {});
  return *pattern;
}

void SparsePattern::describe_offsets(ArgumentList& into) const {
  add_argument(into, selection_of(offsets)).rows = table;
}

void check_same_patterns(std::span<const SparsePattern* const> patterns) {
  const SparsePattern& first = *patterns.front();
  const auto describe = [](const SparsePattern& pattern) {
    return to_string(pattern.table->rows()) + " x " + to_string(pattern.cols) + " with " +
           to_string(pattern.table->entries());
  };
  for (const SparsePattern* other : patterns)
    if (other != &first &&
        !(other->cols == first.cols && std::ranges::equal(other->offsets.read(), first.offsets.read()) &&
          std::ranges::equal(other->columns.read(), first.columns.read())))
      throw Error("the sparse matrices of a call must have their entries in the same places, but one is " +
                  describe(first) + " and another " + describe(*other));
}

void check_sparse_extents(const char* skeleton, std::size_t rows, std::size_t cols) {
  if (std::max(rows, cols) > largest_sparse_extent)
    refuse(skeleton, {},
           to_string(rows) + " x " + to_string(cols) + " is past the limit of " + to_string(largest_sparse_extent) +
               " rows or columns");
}

void check_triplet_counts(std::size_t of_rows, std::size_t of_columns, std::size_t of_values) {
  if (of_rows != of_columns || of_rows != of_values)
    refuse("SparseMatrix", {},
           "there are " + to_string(of_rows) + " row indices, " + to_string(of_columns) + " column indices and " +
               to_string(of_values) + " values");
}

void check_row_offsets(std::span<const std::size_t> offsets, std::size_t rows, std::size_t entries) {
  const auto fail = [](const std::string& why) { refuse("SparseMatrix", {}, why); };
  if (offsets.size() != rows + 1)
    fail(to_string(rows) + " rows need " + to_string(rows + 1) + " offsets, not " + to_string(offsets.size()));
  if (offsets.front() != 0 || offsets.back() != entries)
    fail("the offsets must run from 0 to the number of entries, which is " + to_string(entries));
  if (const auto fall = std::ranges::is_sorted_until(offsets); fall != offsets.end())
    fail("offset " + to_string(fall - offsets.begin()) + " is less than the one before");
}

} // namespace asterism::detail
