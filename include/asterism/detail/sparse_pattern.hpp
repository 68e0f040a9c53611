// Where a sparse matrix has entries, and how calls take its rows.
#pragma once

#include <asterism/detail/options.hpp>
#include <asterism/detail/row_table.hpp>
#include <asterism/detail/segments_body.hpp>
#include <asterism/lazy.hpp>
#include <asterism/vector.hpp>

namespace asterism::detail {

// Of rows or columns, or of a graph's vertices.
inline constexpr std::size_t largest_sparse_extent = 0xFFFFFFFF;

// It never changes, so matrices share it.
struct SparsePattern {
  // Waits for the offsets.
  SparsePattern(std::size_t col_count, Vector<std::size_t> row_offsets, Vector<std::uint32_t> entry_columns);

  // Of a matrix with no rows or columns.
  static const SparsePattern& none();

  void describe_offsets(ArgumentList& into) const;

  std::size_t cols;
  Vector<std::size_t> offsets;
  Vector<std::uint32_t> columns;
  std::shared_ptr<const RowTable> table;
  Vector<std::size_t> chunks; // the table's, for devices
};

// These throw, with the numbers.
void check_sparse_extents(const char* skeleton, std::size_t rows, std::size_t cols);
void check_triplet_counts(std::size_t of_rows, std::size_t of_columns, std::size_t of_values);
void check_row_offsets(std::span<const std::size_t> offsets, std::size_t rows, std::size_t entries);

template <class Matrix>
struct SparseRows {
  const Matrix* matrix;
};

template <class Matrix>
struct Binding<SparseRows<Matrix>> : BindingOf<ArgumentKind::Rows, typename Matrix::value_type, 1> {
  using T = typename Matrix::value_type;
  static constexpr std::size_t entries = 3;

  static constexpr bool suits_rank(int of_call) { return of_call == 1; }

  static void add_types(std::vector<ArgumentType>& types) {
    types.push_back({.kind = ArgumentKind::Offsets, .element = type_info_of<std::size_t>(), .rank = 1, .operands = 2});
    for (const TypeInfo& element : {type_info_of<std::uint32_t>(), type_info_of<T>()})
      types.push_back({.kind = ArgumentKind::Element, .element = element, .rank = 1, .per_entry = true});
  }

  static void describe(const SparseRows<Matrix>& rows, ArgumentList& into) {
    const SparsePattern& pattern = pattern_of(*rows.matrix);
    pattern.describe_offsets(into);
    add_argument(into, selection_of(pattern.columns));
    add_argument(into, selection_of(*rows.matrix));
  }

  template <Device>
  static SparseRowReader<T> reader(const Argument* /*arguments*/, void* const* data) {
    return {static_cast<const std::size_t*>(data[0]), static_cast<const std::uint32_t*>(data[1]),
            static_cast<const T*>(data[2])};
  }
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

// What a fold of rows takes part in: the rows and the entries for which two lazy arguments hold. `flags`, a Vector or
// Unset, learns which rows have a result.
template <class Flags, class Wanted, class Counts>
struct RowFilter {
  Flags* flags;
  Wanted wanted;
  Counts counts;
};

inline RowFilter<Unset, Lazy<Always>, Lazy<Always>> all_entries() { return {}; }

template <class Given>
struct Condition;

template <class F, class... Arguments>
struct Condition<Lazy<F, Arguments...>> : std::type_identity<Application<bool, 1, F, Binding<Arguments>...>> {};

// Element-wise arguments have one element for each entry.
template <class T, class Op, class Out, class Flags, class Wanted, class Counts, class F, class... Arguments>
void fold_sparse_rows(const char* skeleton, const CallOptions& options, const Op& op, const std::optional<T>& start,
                      Out& out, const SparsePattern& pattern, const RowFilter<Flags, Wanted, Counts>& filter,
                      const F& function, const Arguments&... arguments) {
  static_assert(OutputFor<Out>::rank == 1, "the output of a fold by rows is a vector");
  static_assert(std::is_trivially_copyable_v<T>, "the accumulator of this fold must be trivially copyable");
  static_assert(!BindingList<BindingFor<Arguments>...>::has_regions, "a fold of sparse rows takes no regions");
  constexpr bool has_flags = !std::is_same_v<Flags, Unset>;
  using Applied = Application<T, 1, F, BindingFor<Arguments>...>;
  using Typed = SegmentsBody<has_flags, OutputFor<Out>, typename Condition<Wanted>::type,
                             typename Condition<Counts>::type, Applied, Op>;
  ArgumentList all = describe_all(out);
  if constexpr (has_flags) add_argument(all, selection_of(*filter.flags));
  pattern.describe_offsets(all);
  add_argument(all, selection_of(pattern.chunks));
  BindingList<Binding<Wanted>, Binding<Counts>, BindingFor<Arguments>...>::describe(all, filter.wanted, filter.counts,
                                                                                    arguments...);
  submit(make_call(skeleton, options, make_recycled<Typed>(Applied(function), joiner<T>(op, options), start),
                   std::move(all)));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
