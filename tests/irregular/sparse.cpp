#include "support/sparse.hpp"

#include "support/elements.hpp"

#include <asterism/adaptive_matrix.hpp>
#include <asterism/algorithm.hpp>
#include <asterism/scan.hpp>
#include <asterism/sparse_matrix.hpp>

using std::size_t;

namespace {

const std::vector<Triplets>& samples() {
  static const std::vector<Triplets> all{skewed_triplets(1, 1, 3, 1), skewed_triplets(7, 9, 20, 2),
                                         skewed_triplets(5, 3, 0, 3), skewed_triplets(6000, 70, 900, 4),
                                         skewed_triplets(700, 30000, 40000, 5)};
  return all;
}

size_t work_of(const Triplets& sample) { return sample.rows + sample.values.size(); }

} // namespace

BOOST_FIXTURE_TEST_SUITE(sparse, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(triplets_in_any_order_are_summed_and_transposed) {
  for (const Triplets& sample : samples()) {
    const Entries entries = sample.summed();
    Entries mirrored;
    for (const auto& [place, value] : entries) mirrored[{place.second, place.first}] = value;
    for_each_cut(std::max<size_t>(work_of(sample) + sample.cols, 3000), [&] {
      const auto matrix = sample.matrix<double>();
      check_entries(matrix, entries);
      const auto turned = ast::transpose(matrix);
      BOOST_TEST(turned.rows() == sample.cols);
      BOOST_TEST(turned.cols() == sample.rows);
      check_entries(turned, mirrored);
    });
  }
}

BOOST_AUTO_TEST_CASE(dense_and_back) {
  for (const Triplets& sample : std::span(samples()).first(4)) {
    const Entries entries = sample.summed();
    std::vector<double> cells(sample.rows * sample.cols);
    for (const auto& [place, value] : entries) cells[place.first * sample.cols + place.second] = value;
    for_each_cut(cells.size() / 10 + 1, [&] {
      const ast::SparseMatrix<double> matrix(filled(ast::Matrix<double>(sample.rows, sample.cols), cells));
      check_entries(matrix, entries);
      check_elements(matrix.to_dense(), cells);
    });
  }
}

BOOST_AUTO_TEST_CASE(csr_arrays_may_be_unsorted_and_as_wide_as_the_limit) {
  constexpr size_t widest = 0xFFFFFFFF;
  for_each_cut(3000, [&] {
    check_entries(ast::SparseMatrix<double>::from_csr(4, widest, ast::Vector{0, 0, 3, 3, 4},
                                                      ast::Vector<size_t>{widest - 1, 2, 2, 0}, {1, 2, 3, 4}),
                  {{{1, 2}, 5}, {{1, widest - 1}, 1}, {{3, 0}, 4}});
  });
}

ASTERISM_FUNCTION(double, row_product, (ast::SparseRow<double> row, ast::Vec<double> x), {
  double sum = 0;
  for (size_t k = 0; k < row.size; ++k) sum += row(k) * x(row.columns[k]);
  return sum;
});

BOOST_AUTO_TEST_CASE(products_by_spmv_and_by_a_function_of_rows) {
  for (const Triplets& sample : samples()) {
    const auto matrix = sample.matrix<double>();
    const ast::Vector<double> x(tabulate(sample.cols, [](size_t j) { return j % 7 + 1; }));
    std::vector<double> expected(sample.rows);
    for (const auto& [place, value] : sample.summed())
      expected[place.first] += value * static_cast<double>(place.second % 7 + 1);
    for_each_cut(work_of(sample), [&] {
      ast::Vector<double> y(sample.rows, -1);
      ast::spmv(y, matrix, x);
      check_elements(y, expected);
      ast::Vector<double> z(sample.rows, -1);
      ast::Map(row_product)(z, ast::rows(matrix), ast::whole(x));
      check_elements(z, expected);
      BOOST_TEST(ast::MapReduce(row_product, std::plus<>{})(ast::rows(matrix), ast::whole(x)) ==
                 std::accumulate(expected.begin(), expected.end(), 0.0));
    });
  }
}

BOOST_AUTO_TEST_CASE(the_output_of_a_product_may_be_its_input) {
  const auto shift = Triplets{3, 3, {0, 1, 2}, {1, 2, 0}, {1, 1, 2}}.matrix<double>();
  for_each_cut(6, [&] {
    ast::Vector<double> x{1, 2, 3};
    ast::spmv(x, shift, x);
    check_elements(x, {2, 3, 2});
  });
}

BOOST_AUTO_TEST_CASE(rows_fold_in_order_and_the_start_counts_once) {
  const auto pattern = samples().back().matrix<double>();
  const std::vector<size_t> offsets = pattern.offsets().to_vector();
  std::vector<Interval> values;
  for (size_t row = 0; row < pattern.rows(); ++row)
    for (size_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      values.push_back(unit_interval(entry - offsets[row] + 1));
  const auto matrix = pattern.with_values(ast::Vector(values));
  const auto expected = tabulate(
      matrix.rows(), [&](size_t row) { return Interval{0, static_cast<int>(offsets[row + 1] - offsets[row] + 1)}; });
  for_each_cut(matrix.nnz(), [&] {
    ast::Vector<Interval> out(matrix.rows());
    ast::Reduce(join).start(unit_interval(0)).rows(out, matrix);
    check_elements(out, expected);
    ast::Reduce(join).start(unit_interval(0)).reproducible().rows(out, matrix);
    check_elements(out, expected);
  });
}

BOOST_AUTO_TEST_CASE(skeletons_work_over_the_values) {
  const auto matrix = Triplets{3, 4, {2, 0, 2}, {3, 1, 0}, {3, 1, 2}}.matrix<double>();
  for_each_cut(3, [&] {
    auto copy = matrix;
    ast::Map(std::plus<>{})(copy, copy, matrix);
    BOOST_TEST(ast::Reduce(std::plus<>{})(copy) == 12);
    ast::Scan(std::plus<>{})(copy, copy);
    check_entries(copy, {{{0, 1}, 2}, {{2, 0}, 6}, {{2, 3}, 12}});
    check_elements(matrix, {1, 2, 3});
  });
}

BOOST_AUTO_TEST_CASE(an_adaptive_matrix_takes_the_cheaper_form_and_follows_edits) {
  constexpr size_t side = 200;
  const ast::Vector<double> x(side, 1);
  for_each_cut(side * side, [&] {
    ast::Vector<double> y(side);
    ast::Matrix<double> diagonal(side, side);
    for (size_t at = 0; at < side; ++at) diagonal.write()(at, at) = 3;
    ast::AdaptiveMatrix matrix(std::move(diagonal));
    ast::spmv(y, matrix, x);
    BOOST_TEST((matrix.form() == ast::Form::Sparse && matrix.holds(ast::Form::Dense)));
    check_elements(y, std::vector(side, 3.0));
    ast::fill(matrix.edit_dense(), 2);
    BOOST_TEST(!matrix.holds(ast::Form::Sparse));
    ast::spmv(y, matrix, x);
    BOOST_TEST((matrix.form() == ast::Form::Dense));
    check_elements(y, std::vector(side, 2.0 * side));
    ast::fill(matrix.edit_sparse(), 5);
    check_elements(matrix.dense(), std::vector(side * side, 5.0));
  });
}

BOOST_AUTO_TEST_CASE(a_very_long_row_is_summed_as_well_as_by_reduce) {
  constexpr size_t size = 3000000;
  const auto row = ast::SparseMatrix<float>::from_triplets(
      1, size, ast::Vector<std::uint32_t>(size, 0),
      ast::Vector<std::uint32_t>(tabulate(size, [](size_t i) { return static_cast<std::uint32_t>(i); })),
      ast::Vector<float>(size, 0.1F));
  ast::Vector<float> y(1);
  ast::spmv(y, row, ast::Vector<float>(size, 1));
  BOOST_TEST(y.read()[0] == 300000.0F, boost::test_tools::tolerance(1e-5F));
  for (const ast::Device kind : devices_under_test()) {
    ast::Reduce(std::plus<>{}).on(kind).rows(y, row);
    BOOST_TEST(y.read()[0] == 300000.0F, boost::test_tools::tolerance(1e-5F));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(sparse_misuse)

BOOST_AUTO_TEST_CASE(is_refused_with_its_numbers) {
  using Matrix = ast::SparseMatrix<double>;
  check_refused([] { (void)Triplets{2, 3, {0, -1, 2}, {0, 0, 0}, {1, 1, 1}}.matrix<double>(); }, {"entry 1", "2 x 3"});
  check_refused([] { (void)Triplets{2, 3, {0, 1}, {0}, {1, 1}}.matrix<double>(); }, {"2 row indices", "1 column"});
  check_refused([] { Matrix(size_t{1} << 32, 1); }, {"4294967296", "limit"});
  const ast::Vector<size_t> two{0, 1};
  check_refused([&] { (void)Matrix::from_csr(3, 2, ast::Vector{0, 2, 1, 2}, two, {1, 1}); }, {"offset 2"});
  check_refused([&] { (void)Matrix::from_csr(3, 2, ast::Vector{0, 2}, two, {1, 1}); }, {"4 offsets"});
  const Matrix matrix(2, 3);
  ast::Vector<double> y(2, 7);
  check_refused([&] { ast::spmv(y, matrix, y); }, {"spmv", "2 x 3"});
  check_refused([&] { ast::Reduce(ast::minimum).rows(y, matrix); }, {"a row is empty", ".start()"});
  ast::Vector<double> longer(3);
  check_refused([&] { ast::Reduce(std::plus<>{}).rows(longer, matrix); }, {"2 rows", "shape 3"});
  check_elements(y, {7, 7});
  auto left = Triplets{1, 2, {0}, {0}, {1}}.matrix<double>();
  ast::Map(std::plus<>{})(left, left, Triplets{1, 2, {0}, {0}, {2}}.matrix<double>());
  check_refused([&] { ast::Map(std::plus<>{})(left, left, Triplets{1, 2, {0}, {1}, {1}}.matrix<double>()); },
                {"same places"});
  check_elements(left, {3});
  ast::Vector<double> none;
  ast::spmv(none, Matrix(), none);
  BOOST_TEST(ast::transpose(Matrix()).rows() == 0);
}

BOOST_AUTO_TEST_SUITE_END()
