// Folds by rows, by columns, with two operators and into a Scalar.
#include "support/elements.hpp"
#include "support/harness.hpp"

#include <asterism/slice.hpp>

using std::size_t;

namespace {

constexpr std::array<std::array<size_t, 2>, 8> shapes{
    {{1, 1}, {3, 5}, {70, 33}, {5, 300}, {2, 100001}, {257, 70}, {20000, 3}, {3, 5000}}};

int narrow(size_t number) { return static_cast<int>(number); }

} // namespace

BOOST_FIXTURE_TEST_SUITE(lines, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(operands_keep_their_order_and_the_start_counts_once) {
  const auto from_zero = ast::Reduce(join).start(unit_interval(0));
  for (const auto& shape : shapes) {
    const size_t rows = shape[0];
    const size_t cols = shape[1];
    const auto along = filled(ast::Matrix<Interval>(rows, cols),
                              tabulate(rows * cols, [&](size_t at) { return unit_interval(at + 1); }));
    const auto down = filled(ast::Matrix<Interval>(rows, cols),
                             tabulate(rows * cols, [&](size_t at) { return unit_interval(at / cols + 1); }));
    for_each_cut(rows, [&] {
      ast::Vector<Interval> out(rows);
      ast::Reduce(join).rows(out, along);
      check_elements(out, tabulate(rows, [&](size_t row) {
                       return Interval{narrow(row * cols + 1), narrow((row + 1) * cols + 1)};
                     }));
    });
    for_each_cut(std::max<size_t>(cols, rows / 20), [&] {
      ast::Vector<Interval> out(cols);
      from_zero.cols(out, down);
      check_elements(out, std::vector(cols, Interval{0, narrow(rows + 1)}));
    });
    for_each_cut(100, [&] {
      ast::Scalar<Interval> all;
      from_zero.into(all, along);
      BOOST_CHECK((all.get() == Interval{0, narrow(rows * cols + 1)}));
    });
  }
}

ASTERISM_FUNCTION(int, weighted, (int x, ast::Index2D at, ast::Region2D<int> r), { return x * (int)at.col + r(1, 0); });

BOOST_AUTO_TEST_CASE(any_argument_feeds_a_fold_and_any_output_takes_it) {
  for (const auto& shape : {shapes[2], shapes[3], shapes[5]}) {
    const size_t rows = shape[0];
    const size_t cols = shape[1];
    const auto xs = random_ints(rows * cols, 1);
    const auto m = filled(ast::Matrix<int>(rows, cols), xs);
    std::vector<double> of_rows(2 * rows, -1);
    std::vector<int> of_cols(cols);
    for (size_t row = 0; row < rows; ++row) {
      of_rows[2 * row] = 0;
      for (size_t col = 0; col < cols; ++col) {
        const int value = xs[row * cols + col] * narrow(col) + xs[(row + 1) % rows * cols + col];
        of_rows[2 * row] += value;
        of_cols[col] += value;
      }
    }
    for_each_cut(rows, [&] {
      const auto sums = ast::MapReduce(weighted, std::plus<>{});
      const auto below = ast::region(m).radius(1, 0).edge(ast::Edge::Cyclic);
      ast::Vector<double> spaced(2 * rows, -1);
      sums.rows(ast::strided(spaced, 2), m, ast::indices(rows, cols), below);
      check_elements(spaced, of_rows);
      ast::Vector<int> out(cols);
      sums.cols(out, m, ast::indices(rows, cols), below);
      check_elements(out, of_cols);
    });
  }
}

BOOST_AUTO_TEST_CASE(two_operators_go_along_the_rows_and_then_down) {
  for_each_cut(3, [] {
    auto m = filled(ast::Matrix<int>(3, 2), std::array{1, 9, 7, 4, -3, -2});
    BOOST_TEST(ast::Reduce(ast::maximum, std::plus<>{})(m) == 14);
    BOOST_TEST(ast::Reduce(ast::maximum, std::plus<>{}).start(100)(m) == 114);
    BOOST_TEST(ast::Reduce(ast::maximum, std::plus<>{}).by_cols()(m) == 16);
    // The output is a column of the input.
    ast::Reduce(ast::maximum).rows(ast::strided(ast::flat(m), 2), m);
    check_elements(m, {9, 9, 7, 4, -2, -2});
  });
}

BOOST_AUTO_TEST_CASE(empty_lines_and_wrong_shapes) {
  for_each_cut(5, [] {
    const auto sum = ast::Reduce(std::plus<>{});
    ast::Vector<int> out(5, 9);
    ast::Vector<int> none;
    sum.rows(out, ast::Matrix<int>(5, 0));
    check_elements(out, std::vector(5, 0));
    sum.start(4).cols(out, ast::Matrix<int>(0, 5));
    sum.rows(none, ast::Matrix<int>(0, 5));
    sum.cols(none, ast::Matrix<int>(500, 0));
    check_refused([&] { ast::Reduce(ast::maximum).rows(out, ast::Matrix<int>(5, 0)); }, {"empty", ".start()"});
    check_refused([&] { sum.cols(out, ast::Matrix<int>(500, 4)); }, {"Reduce", "shape 5", "500 x 4"});
    check_refused([&] { sum.into(out, out); }, {"Reduce", "shape 5", "shape 1"});
    check_elements(out, std::vector(5, 4));
    ast::Scalar<int> total(1);
    sum.start(6).into(total, none);
    BOOST_TEST(total.get() == 6);
  });
}

BOOST_AUTO_TEST_CASE(long_float_sums_do_not_stall) {
  constexpr size_t n = 20000000;
  const ast::Matrix<float> wide(1, n, 1);
  const ast::Matrix<float> tall(n, 1, 1);
  ast::Scalar<float> total;
  for (const ast::Device kind : devices_under_test()) {
    const auto sum = ast::Reduce(std::plus<>{}).on(kind);
    sum.rows(total, wide);
    BOOST_TEST(total.get() == 2e7f);
    sum.cols(total, tall);
    BOOST_TEST(total.get() == 2e7f);
  }
}

BOOST_AUTO_TEST_SUITE_END()
