// Our products and graph algorithms.
#include "irregular.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

namespace benchmark {
namespace {

using std::size_t;
using Sparse = ast::SparseMatrix<double>;

Sparse built_from(const Coordinates& entries) {
  const auto size = static_cast<size_t>(entries.size);
  return Sparse::from_triplets(size, size, ast::Vector(entries.rows), ast::Vector(entries.cols),
                               ast::Vector<double>(entries.rows.size(), 1));
}

Csr arrays_of(const Sparse& matrix) {
  const auto narrowed = [](const auto& vector) {
    std::vector<int> narrow(vector.size());
    std::ranges::transform(vector.read(), narrow.begin(), [](auto index) { return static_cast<int>(index); });
    return narrow;
  };
  return {static_cast<int>(matrix.rows()), narrowed(matrix.offsets()), narrowed(matrix.columns()), matrix.to_vector()};
}

struct Vectors {
  explicit Vectors(size_t size) : x(size), y(size) {
    for (size_t index = 0; double& value : x.write()) value = factor_at(index++);
  }

  ast::Vector<double> x, y;
};

ASTERISM_FUNCTION(double, cell, (size_t at, size_t of_a_thousand), {
  const uint64_t mixed = (at * 0x9E3779B97F4A7C15UL >> 29 ^ at) * 0x9E3779B97F4A7C15UL >> 32;
  return mixed % 1000 < of_a_thousand ? (double)(1 + at % 3) : 0;
});

// It lends its matrix to each contender in turn.
struct Forms : Vectors {
  Forms(size_t side, size_t of_a_thousand, bool starts_dense) : Vectors(side), dense(side, side) {
    ast::Map(cell)(ast::flat(dense), ast::indices(dense.size()), of_a_thousand);
    if (!starts_dense) sparse = Sparse(std::exchange(dense, {}));
  }

  template <class Matrix>
  void multiply(Matrix&& matrix) {
    for (int product = 0; product < 100; ++product) {
      if constexpr (requires { ast::spmv(y, matrix, x); }) ast::spmv(y, matrix, x);
      else ast::blas::gemv(y, matrix, x);
    }
  }

  void as_dense() { dense.empty() ? multiply(sparse.to_dense()) : multiply(dense); }
  void as_sparse() { dense.empty() ? multiply(sparse) : multiply(Sparse(dense)); }

  void adaptively() {
    const bool starts_dense = !dense.empty();
    auto matrix = starts_dense ? ast::AdaptiveMatrix(std::move(dense)) : ast::AdaptiveMatrix(std::move(sparse));
    multiply(matrix);
    if (starts_dense) dense = std::move(matrix.edit_dense());
    else sparse = std::move(matrix.edit_sparse());
  }

  ast::Matrix<double> dense;
  Sparse sparse;
};

} // namespace

Built asterism_spmv(const Coordinates& entries) {
  const auto matrix = std::make_shared<Sparse>(built_from(entries));
  const auto vectors = std::make_shared<Vectors>(matrix->rows());
  return {fetching(
              "Asterism", [=] { ast::spmv(vectors->y, *matrix, vectors->x); }, ast::wait,
              [=] { return vectors->y.to_vector(); }),
          arrays_of(*matrix)};
}

std::vector<Contender> asterism_forms(size_t side, size_t of_a_thousand, bool starts_dense) {
  const auto forms = std::make_shared<Forms>(side, of_a_thousand, starts_dense);
  const auto contender = [&](std::string name, void (Forms::*way)()) {
    return fetching(
        std::move(name), [=] { (*forms.*way)(); }, ast::wait,
        [=] { return std::exchange(forms->y, ast::Vector<double>(side)).to_vector(); });
  };
  return {contender("dense", &Forms::as_dense), contender("sparse", &Forms::as_sparse),
          contender("adaptive", &Forms::adaptively)};
}

bool is_product_of_forms(size_t side, size_t of_a_thousand, std::span<const float> result) {
  for (size_t row = 0; row < side; row += 37) {
    double sum = 0;
    for (size_t col = 0; col < side; ++col) sum += cell(row * side + col, of_a_thousand) * factor_at(col);
    if (result[row] != sum) return false;
  }
  return true;
}

GraphWork asterism_graph_work(const Coordinates& edges) {
  const ast::Graph graph(built_from(edges));
  const auto levels = std::make_shared<ast::Vector<int>>();
  const auto ranks = std::make_shared<ast::Vector<double>>();
  const auto rank = [=] { *ranks = ast::pagerank(graph, {.tolerance = 1e-300, .most_steps = rank_steps}); };
  return {fetching(
              "Asterism", [=] { *levels = ast::bfs(graph, 0); }, ast::wait, [=] { return levels->to_vector(); }),
          fetching("Asterism", rank, ast::wait, [=] { return ranks->to_vector(); }), arrays_of(graph.out_edges()),
          arrays_of(graph.in_edges())};
}

} // namespace benchmark
