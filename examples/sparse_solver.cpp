// Conjugate gradients on a sparse matrix, scaled by its diagonal.
#include "support/example.hpp"

#include <asterism/asterism.hpp>

#include <iostream>

namespace ast = asterism;

ASTERISM_FUNCTION(double, pattern, (size_t j), { return (double)(j % 7 + 1); });
ASTERISM_FUNCTION(double, diagonal, (ast::SparseRow<double> row, size_t i), {
  for (size_t k = 0; k < row.size; ++k)
    if (row.columns[k] == i) return row(k);
  return 0;
});
ASTERISM_FUNCTION(double, quotient, (double a, double b), { return a / b; });
// Once the residual is exactly 0, so are both of these.
ASTERISM_FUNCTION(double, add_scaled, (double y, double x, double above, double below, double sign),
                  { return above == 0 ? y : y + sign * above / below * x; });

namespace {

ast::SparseMatrix<double> chain_of_springs(std::size_t size) {
  std::vector<std::size_t> rows;
  std::vector<std::size_t> cols;
  std::vector<double> values;
  for (std::size_t i = 0; i < size; ++i) {
    rows.insert(rows.end(), {i, i, (i + 1) % size});
    cols.insert(cols.end(), {i, (i + 1) % size, i});
    values.insert(values.end(), {2.001 + static_cast<double>(i % 3), -1, -1});
  }
  return ast::SparseMatrix<double>::from_triplets(size, size, ast::Vector(rows), ast::Vector(cols),
                                                  ast::Vector(values));
}

} // namespace

const char* const example::usage =
    "[MATRIX.mtx]\nSolves A x = b, where A is symmetric and positive definite, and b is made from x[j] = j % 7 + 1.";

void example::run(const Arguments& arguments) {
  const auto a = arguments.empty() ? chain_of_springs(100000) : ast::read_matrix_market<double>(arguments[0]);
  const std::size_t size = a.rows();
  std::cout << size << " x " << a.cols() << " with " << a.nnz() << " entries\n";
  if (a.cols() != size || size == 0) throw std::runtime_error("the matrix must be square, and not empty");
  ast::Vector<double> solution(size);
  ast::Vector<double> b(size);
  ast::Map(pattern)(solution, ast::indices(size));
  ast::spmv(b, a, solution);
  const double length = ast::blas::nrm2(b);
  std::cout.precision(12);
  std::cout << "the length of b: " << length << '\n';
  ast::Vector<double> scale(size);
  ast::Map(diagonal)(scale, ast::rows(a), ast::indices(size));
  if (!(ast::Reduce(ast::minimum)(scale) > 0))
    throw std::runtime_error("the matrix is not positive definite: its diagonal is not positive");

  ast::Vector<double> x(size);
  ast::Vector<double> p(size);
  ast::Vector<double> ap(size);
  ast::Vector<double> r = b;
  const auto z = ast::lazy(quotient, r, scale);
  ast::Scalar<double> rz;
  ast::Scalar<double> new_rz;
  ast::Scalar<double> pap;
  ast::copy(p, z);
  ast::blas::dot(rz, r, z);
  // Only every tenth step waits for the host.
  for (std::size_t step = 0; step % 10 != 0 || ast::blas::nrm2(r) > 1e-11 * length; ++step) {
    if (step == 20 * size)
      throw std::runtime_error("it does not converge. Is the matrix symmetric and positive definite?");
    if (step % 500 == 0) std::cout << "step " << step << ": residual " << ast::blas::nrm2(r) / length << '\n';
    ast::spmv(ap, a, p);
    ast::blas::dot(pap, p, ap);
    ast::Map(add_scaled)(x, x, p, rz, pap, 1.0);
    ast::Map(add_scaled)(r, r, ap, rz, pap, -1.0);
    ast::blas::dot(new_rz, r, z);
    ast::Map(add_scaled)(p, z, p, new_rz, rz, 1.0);
    swap(rz, new_rz);
  }
  ast::spmv(ap, a, x);
  ast::blas::axpy(ap, -1.0, b);
  check("the residual", ast::blas::nrm2(ap) / std::max(length, 1e-300), 0, 1e-9);
}
