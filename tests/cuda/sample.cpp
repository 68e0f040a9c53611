// Calls that need each CUDA kernel, so that nvcc sees them all where it compiles no other test. They are never run.

// Macros that programs have, and that must not reach the kernels.
#define barrier() static_cast<void>(0)
#define clz __builtin_clz

#include <asterism/asterism.hpp>

namespace ast = asterism;

ASTERISM_STRUCT(Weights, { float near, far; });
ASTERISM_CONSTANT(Weights, weights, {0.5f, 0.25f});
ASTERISM_FUNCTION(float, axpy, (float x, float y, float a), { return a * x + y; });
ASTERISM_FUNCTION(float, distance, (float x, float y), { return sqrt(x * x + y * y); });
ASTERISM_FUNCTION(float, blur_1d, (ast::Region1D<float> r), { return weights.near * r(0) + weights.far * r(1); });
ASTERISM_FUNCTION(float, blur_2d, (ast::Region2D<float> r), { return r(-1, 0) + r(0, 1); });
ASTERISM_FUNCTION(float, blur_3d, (ast::Region3D<float> r), { return r(-1, 0, 0) + r(0, 1, 1); });
ASTERISM_FUNCTION(float, corner, (ast::Pool2D<float> pool), { return pool(0, 0); });
ASTERISM_FUNCTION(float, row_length, (ast::SparseRow<float> row), { return (float)row.size; });
// Too large for a sparse row to be folded in chunks.
ASTERISM_STRUCT(Wide, { double sum, more[3]; });
ASTERISM_FUNCTION(Wide, widen, (float x), { return {x, {0, 0, 0}}; });
ASTERISM_FUNCTION(Wide, add_wide, (Wide a, Wide b), { return {a.sum + b.sum, {0, 0, 0}}; });

namespace sample {

using Floats = ast::Vector<float>;

// NOLINTBEGIN(misc-use-internal-linkage): the compiler would drop them

void maps(Floats& x, Floats& y, ast::Matrix<float>& pooled, const ast::Matrix<float>& grid) {
  ast::Map(axpy)(y, x, y, 2.f);
  ast::Map(ASTERISM_LAMBDA((float value), { return -value; }))(y, ast::lazy(distance, x, x));
  ast::MapPool(corner).window(2, 2)(pooled, grid);
}

void stencils(Floats& line, ast::Matrix<float>& grid, ast::Tensor3<float>& block) {
  ast::MapOverlap(blur_1d).radius(1)(line, Floats(line));
  ast::MapOverlap(blur_2d).radius(1, 1)(grid, ast::Matrix<float>(grid));
  ast::MapOverlap(blur_2d).radius(1, 1).update(ast::Update::RedBlack)(grid, grid);
  ast::MapOverlap(blur_3d).radius(1, 1, 1)(block, ast::Tensor3<float>(block));
}

float folds(Floats& x, Floats& y, const ast::Matrix<float>& grid) {
  ast::Scan(distance)(y, x);
  ast::Reduce(std::plus<>{}).cols(y, grid);
  ast::Reduce(std::plus<>{}).rows(y, grid);
  ast::MapPairsReduce(distance, std::plus<>{})(y, x, x);
  return ast::Reduce(std::plus<>{})(y);
}

void sparse(Floats& y, const Floats& x, const ast::SparseMatrix<float>& matrix) {
  ast::spmv(y, matrix, x);
  ast::Map(row_length)(y, ast::rows(matrix));
}

void by_key(ast::Vector<double>& sums, const ast::Vector<int>& keys, const ast::Vector<double>& values) {
  ast::ReduceByKey(std::plus<>{}).into(sums, keys, values);
}

void blocks(ast::Matrix<float>& grid) {
  ast::MapOverlap(blur_2d).radius(1, 1)(ast::block(grid, {0, 0}, {2, 2}), ast::block(grid, {2, 2}, {2, 2}, {2, 2}));
}

void transposition(ast::Matrix<float>& out, const ast::Matrix<float>& grid) { ast::transpose(out, grid); }

void order(Floats& x, ast::Vector<int>& keys) {
  ast::sort_by_key(keys, x);
  ast::ReduceByKey(std::plus<>{}).unordered().into(x, keys, 1.f);
}

void wide_rows(ast::Vector<Wide>& sums, const ast::SparseMatrix<float>& matrix) {
  ast::MapReduce(widen, add_wide).start(Wide{}).rows(sums, matrix);
}

// NOLINTEND(misc-use-internal-linkage)

} // namespace sample
