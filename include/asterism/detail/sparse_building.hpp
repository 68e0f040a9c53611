// Every sparse matrix is built from keys that hold an entry's row above its column, and so sort into CSR order.
#pragma once

#include <asterism/blas.hpp>
#include <asterism/detail/places.hpp>
#include <asterism/detail/sorting.hpp>

namespace asterism::detail {

ASTERISM_STRUCT(KeyLayout, { size_t rows, cols, column_bits; });

// All ones if it is outside the matrix, as a negative index is.
ASTERISM_FUNCTION(uint64_t, key_of_entry, (uint64_t row, uint64_t col, KeyLayout layout),
                  { return row < layout.rows && col < layout.cols ? row << layout.column_bits | col : ~0UL; });
ASTERISM_DETAIL_GENERIC((class I, class J), uint64_t, key_of_indices, (I row, J col, KeyLayout layout),
                        { return key_of_entry((uint64_t)row, (uint64_t)col, layout); });
ASTERISM_FUNCTION(uint64_t, key_of_cell, (size_t cell, KeyLayout layout),
                  { return key_of_entry(cell / layout.cols, cell % layout.cols, layout); });
ASTERISM_FUNCTION(uint64_t, column_of_key, (uint64_t key, KeyLayout layout),
                  { return key & ((1UL << layout.column_bits) - 1); });
ASTERISM_FUNCTION(size_t, offset_of_row, (size_t row, Vec<uint64_t> keys, KeyLayout layout),
                  { return rank_among(row << layout.column_bits, keys); });

// 1 if a key is not above the one before it. If it is outside the matrix, the complement of its place.
ASTERISM_FUNCTION(size_t, fault_of_key, (size_t at, Vec<uint64_t> keys), {
  if (keys(at) == ~0UL) return ~at;
  return at > 0 && keys(at) <= keys(at - 1) ? 1 : 0;
});

ASTERISM_FUNCTION(size_t, label_entries, (size_t block, Vec<size_t> offsets, Shared<uint32_t> rows), {
  const size_t end = min(32 * block + 32, offsets(offsets.size - 1));
  size_t row = 0;
  for (size_t entry = 32 * block; entry < end; ++entry) {
    if (offsets(row + 1) <= entry) ++row;
    if (offsets(row + 1) <= entry) row = rank_among(entry + 1, offsets) - 1;
    rows.data[entry] = (uint32_t)row;
  }
  return 0;
});

ASTERISM_DETAIL_GENERIC((class T), size_t, store_cell,
                        (uint32_t row, uint32_t col, T value, size_t cols, Shared<T> cells), {
                          cells.data[row * cols + col] = value;
                          return 0;
                        });

ASTERISM_DETAIL_GENERIC((class T, class Size), bool, is_nonzero_at, (size_t at, Vec<T> cells, Size size),
                        { return size(cells(at)) != 0; });

template <class T>
auto size_closure() {
  return closure<RealOf<T>(T)>(field_of<T>().size);
}

inline KeyLayout key_layout(const char* skeleton, std::size_t rows, std::size_t cols) {
  check_sparse_extents(skeleton, rows, cols);
  return {rows, cols, static_cast<std::size_t>(std::bit_width(cols))};
}

template <class T>
struct SparseParts {
  std::shared_ptr<const SparsePattern> pattern;
  Vector<T> values;
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <std::same_as<Steps> TeamModel>
Vector<std::uint32_t> rows_of_entries(const TeamModel& steps, const Vector<std::size_t>& offsets, std::size_t entries) {
  auto rows = steps.template zeros<std::uint32_t>(entries);
  steps.for_each(label_entries, indices(divide_up(entries, 32)), whole(offsets), shared(rows));
  return rows;
}

// The keys rise.
template <class T>
SparseParts<T> from_sorted_keys(const Steps& steps, const KeyLayout& layout, const Vector<std::uint64_t>& keys,
                                Vector<T> values) {
  auto offsets = steps.made<std::size_t>(layout.rows + 1, offset_of_row, indices(layout.rows + 1), whole(keys), layout);
  auto columns = steps.made<std::uint32_t>(keys.size(), column_of_key, keys, layout);
  return {std::make_shared<SparsePattern>(layout.cols, std::move(offsets), std::move(columns)), std::move(values)};
}

// `op` folds the values of a repeated entry.
template <class T, class Rows, class Cols, class Op>
SparseParts<T> from_coordinates(const Steps& steps, const KeyLayout& layout, const Rows& rows, const Cols& cols,
                                Vector<T> values, const Op& op) {
  const std::size_t count = values.size();
  auto keys = steps.made<std::uint64_t>(count, key_of_indices, rows, cols, layout);
  const std::size_t fault = count == 0 ? 0 : steps.fold(fault_of_key, maximum, indices(count), whole(keys));
  if (fault == 0) return from_sorted_keys(steps, layout, keys, std::move(values));
  if (fault > 1)
    refuse(steps.skeleton(), steps.options(),
           "entry " + std::to_string(~fault) + " lies outside " + std::to_string(layout.rows) + " x " +
               std::to_string(layout.cols));
  const std::size_t bits = layout.column_bits + static_cast<std::size_t>(std::bit_width(layout.rows));
  sort_pairs(steps, keys, bits, values);
  const Vector<std::size_t> distinct = places_where(steps, count, starts_run, whole(keys));
  if (distinct.size() == count) return from_sorted_keys(steps, layout, keys, std::move(values));
  fold_runs(steps, keys, values, op);
  return from_sorted_keys(steps, layout, steps.gathered(distinct, keys), steps.gathered(distinct, values));
}

template <class In, class T = typename In::value_type>
SparseParts<T> from_cells(const Steps& steps, const In& dense) {
  const KeyLayout layout = key_layout(steps.skeleton(), dense.extent(0), dense.extent(1));
  const auto cells = places_where(steps, dense.size(), is_nonzero_at, whole(flat(dense)), size_closure<T>());
  return from_sorted_keys(steps, layout, steps.made<std::uint64_t>(cells.size(), key_of_cell, cells, layout),
                          steps.gathered(cells, dense));
}

template <class T>
SparseParts<T> transposed(const Steps& steps, const SparsePattern& pattern, const Vector<T>& values) {
  const KeyLayout layout = key_layout(steps.skeleton(), pattern.cols, pattern.table->rows());
  auto keys = steps.made<std::uint64_t>(values.size(), key_of_entry, pattern.columns,
                                        rows_of_entries(steps, pattern.offsets, values.size()), layout);
  // The new columns are in order already.
  const auto order = sort_keys(steps, keys, layout.column_bits,
                               layout.column_bits + static_cast<std::size_t>(std::bit_width(layout.rows)));
  return from_sorted_keys(steps, layout, keys, steps.gathered(order, values));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
