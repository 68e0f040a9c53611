// A function applied to its arguments at any position. Every kernel stores, folds or scans a Source.
#pragma once

#include <asterism/codelets/common/readers.hpp>

#include <algorithm>

namespace asterism::detail {

template <std::size_t Index, class Reader>
struct Slot {
  Reader reader;
};

// Only the Source of a red-black sweep has one.
template <class T, int Rank>
const KeptReader<T, Rank>& kept_reader_of(const Slot<0, KeptReader<T, Rank>>& source) {
  return source.reader;
}

ASTERISM_ANY_CALLEE
template <class Result, class Function, class... Values>
ASTERISM_HOST_DEVICE Result result_of(const Function& function, const Values&... values) {
  return static_cast<Result>(function(values...));
}

ASTERISM_ANY_CALLEE
template <class Result, class Function, class T, class... Values>
ASTERISM_HOST_DEVICE Result result_of(const Function& function, const Kept<T>& kept, const Values&... values) {
  return kept.is_kept ? kept.value : static_cast<Result>(function(values...));
}

// An argument that is itself a function of others.
template <class Result, class Function, class... Slots>
struct LazyReader : Slots... {
  static constexpr Needs needs = std::max({Needs::FlatIndex, decltype(Slots::reader)::needs...});

  Function function;

  ASTERISM_ANY_CALLEE
  template <int Rank>
  ASTERISM_HOST_DEVICE Result operator()([[maybe_unused]] const Grid& grid,
                                         [[maybe_unused]] const Position<Rank>& position) const {
    return result_of<Result>(function, Slots::reader(grid, position)...);
  }
};

template <class Result, int Rank, class Function, class... Slots>
struct Source : Slots... {
  using value_type = Result;
  static constexpr int rank = Rank;
  static constexpr bool needs_neighbours = ((decltype(Slots::reader)::needs == Needs::Neighbours) || ...);
  static constexpr bool needs_coordinates = ((decltype(Slots::reader)::needs != Needs::FlatIndex) || ...);

  static constexpr bool writes = (is_writer<decltype(Slots::reader)> || ...);

  Function function;
  Grid grid;

  ASTERISM_ANY_CALLEE
  ASTERISM_HOST_DEVICE Result operator()([[maybe_unused]] const Position<Rank>& position) const {
    return result_of<Result>(function, Slots::reader(grid, position)...);
  }

  ASTERISM_ANY_CALLEE
  ASTERISM_HOST_DEVICE Result operator()(std::size_t flat) const { return (*this)(grid.locate<Rank>(flat)); }
};

// An operator that takes and gives the accumulator's type.
template <class Accumulator, class Operator>
struct Combine {
  Operator op;

  ASTERISM_ANY_CALLEE
  ASTERISM_HOST_DEVICE Accumulator operator()(const Accumulator& left, const Accumulator& right) const {
    return static_cast<Accumulator>(op(left, right));
  }
};

// Whether a function over a matrix reads neighbouring memory from one row to the next.
template <class Function>
inline constexpr bool reads_by_columns = false;

struct Identity {
  template <class T>
  ASTERISM_HOST_DEVICE const T& operator()(const T& value) const {
    return value; // NOLINT(bugprone-return-const-ref-from-parameter): it is converted at once
  }
};

} // namespace asterism::detail
