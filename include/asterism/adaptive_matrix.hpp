// A matrix that holds its dense form, its sparse form or both, and is multiplied in whichever proves cheaper.
#pragma once

#include <asterism/detail/form_choice.hpp>
#include <asterism/sparse_matrix.hpp>

#include <chrono>

namespace asterism {
namespace detail {

// Multiples of the golden ratio spread evenly, and fall in step with no row length.
ASTERISM_DETAIL_GENERIC((class T, class Size), size_t, sample_is_nonzero,
                        (size_t sample, size_t samples, Vec<T> cells, Size size), {
                          const size_t stride = cells.size / samples;
                          const size_t at = sample * stride + (sample * 0x9E3779B97F4A7C15UL >> 24) % stride;
                          return is_nonzero_at(at, cells, size) ? 1 : 0;
                        });

} // namespace detail

// Even a product may change it, so one thread uses it at a time.
template <class T>
class AdaptiveMatrix {
public:
  explicit AdaptiveMatrix(Matrix<T> dense) : dense_(std::move(dense)) {}
  explicit AdaptiveMatrix(SparseMatrix<T> sparse) : sparse_(std::move(sparse)) {}

  [[nodiscard]] std::size_t rows() const { return dense_ ? dense_->rows() : sparse_->rows(); }
  [[nodiscard]] std::size_t cols() const { return dense_ ? dense_->cols() : sparse_->cols(); }
  [[nodiscard]] bool holds(Form form) const { return form == Form::Dense ? dense_.has_value() : sparse_.has_value(); }
  // That of the latest product.
  [[nodiscard]] Form form() const { return is_new_ ? (dense_ ? Form::Dense : Form::Sparse) : choice_.current(); }

  // These four convert if they must. What they give is good until the next edit.
  template <class = detail::ThisCompiler>
  const Matrix<T>& dense() {
    if (!dense_) convert(Form::Dense, [&] { return selection_of(dense_.emplace(sparse_->to_dense())); });
    return *dense_;
  }

  template <class = detail::ThisCompiler>
  const SparseMatrix<T>& sparse() {
    if (!sparse_) convert(Form::Sparse, [&] { return selection_of(sparse_.emplace(*dense_)); });
    return *sparse_;
  }

  // An edit drops the other form. It lasts until the next use of the adaptive matrix.
  template <class = detail::ThisCompiler>
  Matrix<T>& edit_dense() {
    dense();
    sparse_.reset();
    is_new_ = true;
    return *dense_;
  }

  template <class = detail::ThisCompiler>
  SparseMatrix<T>& edit_sparse() {
    sparse();
    dense_.reset();
    is_new_ = true;
    return *sparse_;
  }

  // y = a x
  template <class Y, detail::Dense X, class = detail::ThisCompiler>
  void multiply(Y&& y, const X& x) {
    detail::check_product("spmv", selection_of(y).shape(), {2, {rows(), cols()}}, selection_of(x).shape());
    take_stock();
    const bool is_dense = choice_.choose() == Form::Dense;
    if (is_dense) dense();
    else sparse();
    const auto product = [&] {
      if (is_dense) blas::gemv(y, *dense_, x);
      else spmv(y, *sparse_, x);
      return selection_of(y);
    };
    if (!choice_.wants_time()) return void(product());
    detail::await_latest_call(selection_of(x).storage());
    detail::await_latest_call(selection_of(y).storage());
    choice_.note_product(seconds_to_make(product));
  }

private:
  template <class Make>
  static double seconds_to_make(const Make& make) {
    const auto start = std::chrono::steady_clock::now();
    detail::await_latest_call(make().storage());
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    // All ranks must come to the same choice.
    return std::ranges::max(detail::values_of_ranks("AdaptiveMatrix", taken.count()));
  }

  template <class Make>
  void convert(Form to, const Make& make) {
    take_stock();
    choice_.note_conversion(to, seconds_to_make(make));
  }

  template <class = detail::ThisCompiler>
  void take_stock() {
    if (!is_new_) return;
    const auto real = [](std::size_t count) { return static_cast<double>(count); };
    const double cells = real(rows()) * real(cols());
    double entries = sparse_ ? real(sparse_->nnz()) : 0;
    if (dense_ && !dense_->empty()) {
      const std::size_t samples = std::min<std::size_t>(dense_->size(), 4096);
      entries = cells / real(samples) *
                real(detail::Steps::near("AdaptiveMatrix", {}, *dense_)
                         .fold(detail::sample_is_nonzero, std::plus<>{}, indices(samples), samples,
                               whole(flat(*dense_)), detail::size_closure<T>()));
    }
    choice_.restart(form(), {real(rows()), cells, entries, sizeof(T)});
    is_new_ = false;
  }

  std::optional<Matrix<T>> dense_;
  std::optional<SparseMatrix<T>> sparse_;
  detail::FormChoice choice_;
  bool is_new_ = true;
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class Y, class T, detail::Dense X>
void spmv(Y&& y, AdaptiveMatrix<T>& a, const X& x) {
  a.multiply(std::forward<Y>(y), x);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
