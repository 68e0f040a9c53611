// Sparse matrices in Matrix Market files. The elements are numbers, Complex or ComplexF.
#pragma once

#include <asterism/detail/entry_blocks.hpp>
#include <asterism/detail/sparse_files.hpp>
#include <asterism/sparse_matrix.hpp>

namespace asterism {
namespace detail {

template <class T>
constexpr NumberField number_field() {
  static_assert(std::is_arithmetic_v<RealOf<T>>, "a file holds numbers, Complex or ComplexF");
  return std::is_integral_v<T>     ? NumberField::Integer
         : std::is_arithmetic_v<T> ? NumberField::Real
                                   : NumberField::Complex;
}

// None if it does not fit.
template <class T>
std::optional<T> from_file(const FileNumber& number) {
  using Real = RealOf<T>;
  if constexpr (std::is_integral_v<T>) {
    const auto signed_by = [&](std::uint64_t size) { return number.re < 0 ? 0 - size : size; };
    const T bound = number.re < 0 ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
    const bool is_whole = static_cast<double>(number.whole) == std::abs(number.re);
    if (!is_whole || number.whole > signed_by(static_cast<std::uint64_t>(bound))) return {};
    return static_cast<T>(signed_by(number.whole));
  } else {
    for (const double part : {number.re, number.im})
      if (std::isfinite(part) && !std::isfinite(static_cast<Real>(part))) return {};
    if constexpr (std::is_arithmetic_v<T>) return static_cast<T>(number.re);
    else return T{static_cast<Real>(number.re), static_cast<Real>(number.im)};
  }
}

template <class T>
FileNumber for_file(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    const auto re = static_cast<double>(value);
    return {re, 0, re < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value)};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {value};
  } else {
    return {value.re, value.im};
  }
}

// What a parser has found. Where ranks call together each parses all, and keeps only its blocks.
template <class T>
struct FileEntries {
  // A std::vector of bool has no data().
  template <class U>
  using Stored = std::conditional_t<std::is_same_v<U, bool>, std::uint8_t, U>;

  EntryBlocks blocks;
  std::vector<std::uint32_t> rows, cols;
  std::vector<Stored<T>> values;

  bool operator()(std::uint32_t row, std::uint32_t col, const FileNumber& number) {
    const std::optional<T> value = from_file<T>(number);
    if (!value) return false;
    if (!blocks.count_entry()) return true;
    rows.push_back(row);
    cols.push_back(col);
    values.push_back(*value);
    return true;
  }

  // One of its lists as a vector of all ranks, without the first `skipped` entries. The list is left empty.
  template <class U = std::uint32_t>
  Vector<U> take(std::vector<Stored<U>>& list, std::size_t skipped = 0) const {
    const std::vector<Stored<U>> kept = std::exchange(list, {});
    Vector<U> all;
    adopt(all, blocks.collect(kept.data(), sizeof(U), skipped));
    return all;
  }
};

} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Repeated entries are summed. A bad file throws, with its name and the line.
template <class T>
[[nodiscard]] SparseMatrix<T> read_matrix_market(const std::filesystem::path& path) {
  detail::FileEntries<T> found;
  const detail::FileExtents extents = detail::parse_matrix_market(path, detail::number_field<T>(), std::ref(found));
  return SparseMatrix<T>::from_triplets(extents.rows, extents.cols, found.take(found.rows), found.take(found.cols),
                                        found.template take<T>(found.values));
}

} // namespace ASTERISM_COMPILER_NAMESPACE

// As a general matrix of coordinates, with the digits that give each value back exactly.
template <class T>
void write_matrix_market(const std::filesystem::path& path, const SparseMatrix<T>& matrix) {
  const auto values = matrix.read();
  detail::print_matrix_market(path, detail::number_field<T>(), matrix.cols(), matrix.offsets().read(),
                              matrix.columns().read(),
                              [&](std::size_t entry) { return detail::for_file(values[entry]); });
}

} // namespace asterism
