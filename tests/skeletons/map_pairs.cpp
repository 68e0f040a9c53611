#include "support/elements.hpp"
#include "support/harness.hpp"
#include "support/simple_functions.hpp"

#include <asterism/lazy.hpp>
#include <asterism/map_pairs.hpp>
#include <asterism/slice.hpp>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(map_pairs, UsesEveryDevice)

ASTERISM_FUNCTION(int, mixed, (int v, size_t i, int h, int g, int extra), { return v * h + (int)i * g + extra; });

BOOST_AUTO_TEST_CASE(pairs_and_their_sums_match_plain_loops) {
  for (const auto& shape : {std::array<size_t, 2>{1, 1}, {3, 7}, {1100, 300}, {2, 5000}}) {
    const size_t rows = shape[0];
    const size_t cols = shape[1];
    const auto vs = random_ints(rows, 1, 9);
    const auto hs = random_ints(2 * cols, 2, 9);
    const ast::Vector<int> v(vs);
    const ast::Vector<int> h(hs);
    const auto vertical = ast::zip(v, ast::indices(rows));
    const auto horizontal = ast::zip(ast::strided(h, 2), ast::lazy(count_up, ast::slice(h, cols, cols)));
    std::vector<int> of_rows(rows, 5);
    std::vector<int> of_cols(cols, 5);
    const auto all = tabulate(rows * cols, [&](size_t at) {
      const int value = mixed(vs[at / cols], at / cols, hs[at % cols * 2], hs[cols + at % cols] + 1, 3);
      of_rows[at / cols] += value;
      of_cols[at % cols] += value;
      return value;
    });
    const auto sums = ast::MapPairsReduce(mixed, std::plus<>{}).start(5);
    for_each_cut(rows * cols, [&] {
      ast::Matrix<int> out(rows, cols);
      ast::MapPairs(mixed)(out, vertical, horizontal, 3);
      check_elements(out, all);
    });
    for_each_cut(rows, [&] {
      ast::Vector<int> out(rows);
      sums(out, vertical, horizontal, 3);
      check_elements(out, of_rows);
    });
    for_each_cut(cols, [&] {
      ast::Vector<int> out(cols);
      sums.cols(out, vertical, horizontal, 3);
      check_elements(out, of_cols);
    });
  }
}

ASTERISM_FUNCTION(Interval, moved_by, (int shift, Interval interval), {
  interval.first += shift;
  interval.last += shift;
  return interval;
});

BOOST_AUTO_TEST_CASE(operands_keep_their_order_and_are_never_padding) {
  for (const size_t n : {1UL, 255UL, 257UL, 1025UL, 100000UL}) {
    const ast::Vector<Interval> intervals(tabulate(n, unit_interval));
    for_each_cut(3, [&] {
      ast::Vector<Interval> out(3);
      ast::MapPairsReduce(moved_by, join)(out, ast::Vector<int>{0, 4, 9}, intervals);
      const int size = static_cast<int>(n);
      check_elements(out, {{0, size}, {4, size + 4}, {9, size + 9}});
    });
  }
}

ASTERISM_FUNCTION(int, distance, (ast::Row<int> a, ast::Row<int> b), { return abs(a(0) - b(0)) + abs(a(1) - b(1)); });

BOOST_AUTO_TEST_CASE(rows_are_sides_and_a_side_may_be_the_output) {
  const auto points = filled(ast::Matrix<int>(3, 2), std::array{0, 0, 5, 5, 9, 1});
  const auto centres = filled(ast::Matrix<int>(2, 2), std::array{1, 0, 6, 3});
  for_each_cut(3, [&] {
    ast::Vector<int> v(3);
    ast::MapPairsReduce(distance, ast::minimum)(v, ast::rows(points), ast::rows(centres));
    check_elements(v, {1, 3, 5});
    const auto sums = ast::MapPairsReduce(std::multiplies<>{}, std::plus<>{});
    sums(v, v, v);
    check_elements(v, {9, 27, 45});
    check_refused([&] { sums.cols(v, v, ast::Vector<int>(4)); }, {"MapPairsReduce", "shape 3", "3 x 4"});
    ast::Matrix<int> out(3, 4);
    check_refused([&] { ast::MapPairs(std::plus<>{})(out, v, v); }, {"horizontal side", "shape 3", "3 x 4"});
    sums.start(2)(v, v, ast::Vector<int>());
    check_elements(v, {2, 2, 2});
  });
}

BOOST_AUTO_TEST_CASE(a_long_sum_keeps_its_digits) {
  const ast::Vector<float> tenths(20'000'000, 0.1F);
  for (const ast::Device kind : devices_under_test()) {
    ast::Vector<float> sum(1);
    ast::MapPairsReduce(std::multiplies<>{}, std::plus<>{}).on(kind)(sum, ast::Vector<float>{1}, tenths);
    BOOST_TEST(std::abs(sum.read()[0] - 2e6F) < 20);
  }
}

BOOST_AUTO_TEST_SUITE_END()
