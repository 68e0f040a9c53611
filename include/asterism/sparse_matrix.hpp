// A matrix in compressed rows. As an argument or an output it is the vector of its entries' values.
#pragma once

#include <asterism/detail/sparse_building.hpp>
#include <asterism/matrix.hpp>

namespace asterism {

template <class T>
class SparseMatrix {
public:
  using value_type = T;
  using is_container = void;
  static constexpr int rank = 1;
  static constexpr bool is_dense = true;

  SparseMatrix() = default;
  explicit SparseMatrix(detail::SparseParts<T> parts) : parts_(std::move(parts)) {}

  // With no entries.
  SparseMatrix(std::size_t rows, std::size_t cols) {
    detail::check_sparse_extents(name, rows, cols);
    parts_.pattern =
        std::make_shared<detail::SparsePattern>(cols, Vector<std::size_t>(rows + 1), Vector<std::uint32_t>());
  }

  // With the elements that are not zero.
  template <detail::Dense In, class = detail::ThisCompiler>
    requires(In::rank == 2 && std::is_same_v<typename In::value_type, T>)
  explicit SparseMatrix(const In& dense) : parts_(detail::from_cells(detail::Steps::near(name, {}, dense), dense)) {}

  // The entries may come in any order. Repeated ones are summed, or folded in order by `op`.
  template <std::integral Row, std::integral Col, class Op = decltype(detail::field_of<T>().add),
            class = detail::ThisCompiler>
  [[nodiscard]] static SparseMatrix from_triplets(std::size_t rows, std::size_t cols, const Vector<Row>& row_indices,
                                                  const Vector<Col>& col_indices, Vector<T> values, const Op& op = {}) {
    detail::check_triplet_counts(row_indices.size(), col_indices.size(), values.size());
    return SparseMatrix(detail::from_coordinates(detail::Steps::near(name, {}, row_indices, col_indices),
                                                 detail::key_layout(name, rows, cols), row_indices, col_indices,
                                                 std::move(values), op));
  }

  // Row i has the entries from offsets[i] up to offsets[i + 1], which are taken as from_triplets() takes them.
  template <std::integral Offset, std::integral Col, class Op = decltype(detail::field_of<T>().add),
            class = detail::ThisCompiler>
  [[nodiscard]] static SparseMatrix from_csr(std::size_t rows, std::size_t cols, const Vector<Offset>& offsets,
                                             const Vector<Col>& col_indices, Vector<T> values, const Op& op = {}) {
    detail::check_sparse_extents(name, rows, cols);
    const Vector<std::size_t> wide(offsets.read());
    detail::check_row_offsets(wide.read(), rows, col_indices.size());
    const auto row_indices =
        detail::rows_of_entries(detail::Steps::near(name, {}, col_indices), wide, col_indices.size());
    return from_triplets(rows, cols, row_indices, col_indices, std::move(values), op);
  }

  [[nodiscard]] std::size_t rows() const { return pattern_of(*this).table->rows(); }
  [[nodiscard]] std::size_t cols() const { return pattern_of(*this).cols; }
  [[nodiscard]] std::size_t nnz() const { return parts_.values.size(); }

  // Within a row, the columns rise.
  [[nodiscard]] const Vector<std::size_t>& offsets() const { return pattern_of(*this).offsets; }
  [[nodiscard]] const Vector<std::uint32_t>& columns() const { return pattern_of(*this).columns; }
  [[nodiscard]] const Vector<T>& values() const { return parts_.values; }

  // These see the values alone.
  [[nodiscard]] std::size_t size() const { return nnz(); }
  [[nodiscard]] bool empty() const { return nnz() == 0; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return parts_.values.extent(axis); }
  [[nodiscard]] auto read() const { return parts_.values.read(); }
  [[nodiscard]] auto write() { return parts_.values.write(); }
  [[nodiscard]] std::vector<T> to_vector() const { return parts_.values.to_vector(); }

  // A matrix with the same places, which it shares.
  template <class U>
  [[nodiscard]] SparseMatrix<U> with_values(Vector<U> values) const {
    detail::check_triplet_counts(nnz(), nnz(), values.size());
    return SparseMatrix<U>(detail::SparseParts<U>{parts_.pattern, std::move(values)});
  }

  template <class = detail::ThisCompiler>
  [[nodiscard]] Matrix<T> to_dense() const {
    const auto steps = detail::Steps::near(name, {}, values());
    Matrix<T> dense(rows(), cols());
    auto cells = flat(dense);
    if (!steps.on_cpu()) steps.map(detail::Identity{}, cells, T());
    steps.for_each(detail::store_cell, detail::rows_of_entries(steps, offsets(), nnz()), columns(), values(), cols(),
                   detail::shared(cells));
    return dense;
  }

  friend detail::Selection selection_of(const SparseMatrix& matrix) { return selection_of(matrix.parts_.values); }
  friend const detail::SparsePattern& pattern_of(const SparseMatrix& matrix) {
    return matrix.parts_.pattern ? *matrix.parts_.pattern : detail::SparsePattern::none();
  }

private:
  static constexpr const char* name = "SparseMatrix";

  detail::SparseParts<T> parts_;
};

// The function receives the SparseRow whose number is its position. The call is cut by entries.
template <class T>
[[nodiscard]] detail::SparseRows<SparseMatrix<T>> rows(const SparseMatrix<T>& matrix) {
  return {&matrix};
}

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class T>
[[nodiscard]] SparseMatrix<T> transpose(const SparseMatrix<T>& matrix) {
  return SparseMatrix<T>(
      detail::transposed(detail::Steps::near("transpose", {}, matrix), pattern_of(matrix), matrix.values()));
}

// y = a x
template <class Y, class T, detail::Dense X>
void spmv(Y&& y, const SparseMatrix<T>& a, const X& x) {
  static_assert(X::rank == 1, "spmv() multiplies by a vector");
  detail::check_elements<detail::ElementOf<Y>, SparseMatrix<T>, X>();
  detail::check_product("spmv", selection_of(y).shape(), {2, {a.rows(), a.cols()}}, selection_of(x).shape());
  constexpr auto field = detail::field_of<T>();
  const auto factors = lazy(detail::element_at, detail::once(a.columns()), whole(x));
  detail::CallOptions options;
  options.name = "spmv";
  options.commutative = options.gathers_by_columns = true;
  detail::FoldingFor<decltype(field.multiply), decltype(field.add), T, SparseMatrix<T>, decltype(factors)>(
      "MapReduce", options, field.add, T())
      .sparse_rows(y, pattern_of(a), field.multiply, detail::once(a.values()), factors);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
