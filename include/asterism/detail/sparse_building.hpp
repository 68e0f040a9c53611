// Every sparse matrix is built from keys that hold an entry's row above its column, and so sort into CSR order.
// A function's text is part of its stored model's key, so a changed one loses what users' machines have measured.
#pragma once

#include <asterism/blas.hpp>
#include <asterism/detail/places.hpp>
#include <asterism/detail/sample_sort.hpp>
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
ASTERISM_FUNCTION(size_t, offset_from_stretch,
                  (size_t row, size_t first_row, size_t first_key, Vec<uint64_t> keys, KeyLayout layout),
                  { return first_key + offset_of_row(first_row + row, keys, layout); });
ASTERISM_FUNCTION(size_t, offset_within_stretch, (size_t offset, size_t first, size_t count),
                  { return offset < first ? 0 : min(offset - first, count); });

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
  const Stretches stretches(steps.skeleton(), selection_of(rows));
  stretches.hand_over(selection_of(rows));
  // Every rank has them, unless they are new.
  if (is_collective()) static_cast<void>(offsets.read());
  const auto label = [&](const Vector<std::size_t>& own_offsets) {
    steps.for_each(label_entries, indices(divide_up(stretches.count(), 32)), whole(own_offsets),
                   shared(stretches.own(rows)));
  };
  alone([&] {
    if (stretches.count() == entries || stretches.count() == 0) return label(offsets);
    label(steps.template made<std::size_t>(offsets.size(), offset_within_stretch, offsets, stretches.first(),
                                           stretches.count()));
  });
  return rows;
}

// The keys rise. A rank finds the rows that start in its stretch of them, and the last rank those that are left.
template <std::same_as<Steps> TeamModel>
Vector<std::size_t> offsets_of_rows(const TeamModel& steps, const KeyLayout& layout,
                                    const Vector<std::uint64_t>& keys) {
  const Stretches stretches(steps.skeleton(), selection_of(keys));
  stretches.bring(selection_of(keys));
  const auto own = stretches.own(keys);
  std::size_t first_row = 0;
  std::size_t last_row = layout.rows + 1;
  if (is_collective()) {
    const auto rows_so_far = [&] { return own.empty() ? 0 : (steps.last_of(own) >> layout.column_bits) + 1; };
    const std::vector<std::size_t> ends = values_of_ranks<std::size_t>(steps.skeleton(), alone(rows_so_far));
    for (const std::size_t end : std::span(ends).first(cluster::rank())) first_row = std::max(first_row, end);
    if (cluster::rank() + 1 < ends.size()) last_row = std::max(first_row, ends[cluster::rank()]);
  }
  const std::size_t rows = last_row - first_row;
  const auto own_offsets = [&] {
    if (stretches.first() == 0)
      return steps.template made<std::size_t>(rows, offset_of_row, indices(rows), whole(own), layout);
    return steps.template made<std::size_t>(rows, offset_from_stretch, indices(rows), first_row, stretches.first(),
                                            whole(own), layout);
  };
  return concatenated(steps.skeleton(), alone(own_offsets));
}

template <class T>
SparseParts<T> from_sorted_keys(const Steps& steps, const KeyLayout& layout, const Vector<std::uint64_t>& keys,
                                Vector<T> values) {
  auto offsets = offsets_of_rows<Later<Steps, T>>(steps, layout, keys);
  auto columns = steps.made<std::uint32_t>(keys.size(), column_of_key, keys, layout);
  return {std::make_shared<SparsePattern>(layout.cols, std::move(offsets), std::move(columns)), std::move(values)};
}

// The greatest fault_of_key().
template <std::same_as<Steps> TeamModel>
std::size_t fault_of_keys(const TeamModel& steps, const Vector<std::uint64_t>& keys) {
  const Stretches stretches(steps.skeleton(), selection_of(keys));
  stretches.bring(selection_of(keys), 1);
  const auto own = stretches.own(keys, 1);
  std::size_t fault =
      own.empty() ? 0 : alone([&] { return steps.fold(fault_of_key, maximum, indices(own.size()), whole(own)); });
  if (fault > 1) fault -= stretches.first() - stretches.before(1);
  return is_collective() ? std::ranges::max(values_of_ranks(steps.skeleton(), fault)) : fault;
}

// Keys that agree from `low_bit` up rise already. Equal ones end in one stretch.
template <class T>
Stretches sort_entries(const Steps& steps, const KeyLayout& layout, std::size_t low_bit, Vector<std::uint64_t>& keys,
                       Vector<T>& values) {
  const std::size_t high_bit = layout.column_bits + static_cast<std::size_t>(std::bit_width(layout.rows));
  const auto sort = [&](const Writable<std::uint64_t>& own_keys, const Writable<T>& own_values) {
    sort_pairs(steps, own_keys, low_bit, high_bit, own_values);
  };
  return sample_sort(steps.skeleton(), std::less<>{}, Stretches::Ties::StayTogether, sort, flat(keys), flat(values));
}

template <class T, class Op>
void fold_repeated_entries(const Steps& steps, const Stretches& stretches, Vector<std::uint64_t>& keys,
                           Vector<T>& values, const Op& op) {
  const auto own_keys = stretches.own(keys);
  const auto own_values = stretches.own(values);
  const auto distinct = alone([&] { return places_where(steps, own_keys.size(), starts_run, whole(own_keys)); });
  if (sum_of_ranks(steps.skeleton(), distinct.size()).all == keys.size()) return;
  if (distinct.size() < own_keys.size()) alone([&] { fold_runs(steps, own_keys, own_values, op); });
  keys = concatenated(steps.skeleton(), alone([&] { return steps.gathered(distinct, own_keys); }));
  values = concatenated(steps.skeleton(), alone([&] { return steps.gathered(distinct, own_values); }));
}

// `op` folds the values of a repeated entry.
template <class T, class Rows, class Cols, class Op>
SparseParts<T> from_coordinates(const Steps& steps, const KeyLayout& layout, const Rows& rows, const Cols& cols,
                                Vector<T> values, const Op& op) {
  auto keys = steps.made<std::uint64_t>(values.size(), key_of_indices, rows, cols, layout);
  const std::size_t fault = fault_of_keys<Later<Steps, T>>(steps, keys);
  if (fault > 1)
    refuse(steps.skeleton(), steps.options(),
           "entry " + std::to_string(~fault) + " lies outside " + std::to_string(layout.rows) + " x " +
               std::to_string(layout.cols));
  if (fault == 1) fold_repeated_entries(steps, sort_entries(steps, layout, 0, keys, values), keys, values, op);
  return from_sorted_keys(steps, layout, keys, std::move(values));
}

template <class In, class T = typename In::value_type>
SparseParts<T> from_cells(const Steps& steps, const In& dense) {
  const KeyLayout layout = key_layout(steps.skeleton(), dense.extent(0), dense.extent(1));
  const Stretches stretches(steps.skeleton(), selection_of(dense));
  stretches.bring(selection_of(dense));
  auto [own_keys, own_values] = alone([&] {
    const auto own = stretches.own(dense);
    auto cells = places_where(steps, own.size(), is_nonzero_at, whole(own), size_closure<T>());
    auto values = steps.gathered(cells, own);
    steps.shift(flat(cells), stretches.first());
    return std::pair(steps.made<std::uint64_t>(cells.size(), key_of_cell, cells, layout), std::move(values));
  });
  const auto keys = concatenated(steps.skeleton(), std::move(own_keys));
  return from_sorted_keys(steps, layout, keys, concatenated(steps.skeleton(), std::move(own_values)));
}

template <class T>
SparseParts<T> transposed(const Steps& steps, const SparsePattern& pattern, const Vector<T>& original) {
  const KeyLayout layout = key_layout(steps.skeleton(), pattern.cols, pattern.table->rows());
  auto keys = steps.made<std::uint64_t>(original.size(), key_of_entry, pattern.columns,
                                        rows_of_entries(steps, pattern.offsets, original.size()), layout);
  Vector<T> values = steps.copy_of(original);
  sort_entries(steps, layout, layout.column_bits, keys, values);
  return from_sorted_keys(steps, layout, keys, std::move(values));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
