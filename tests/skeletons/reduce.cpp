#include "support/elements.hpp"
#include "support/harness.hpp"

#include <numeric>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(reduce, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(operands_keep_their_order_and_are_never_padding) {
  for (const size_t n : {1UL, 31UL, 33UL, 257UL, 1025UL, 100000UL, 3000001UL}) {
    const ast::Vector<Interval> intervals(tabulate(n, [](size_t i) { return unit_interval(i + 1); }));
    for_each_cut(n, [&] {
      BOOST_CHECK((ast::Reduce(join)(intervals) == Interval{1, static_cast<int>(n) + 1}));
      BOOST_CHECK((ast::Reduce(join).start(unit_interval(0))(intervals) == Interval{0, static_cast<int>(n) + 1}));
    });
  }
}

ASTERISM_FUNCTION(int, add, (int a, int b), { return a + b; });

BOOST_AUTO_TEST_CASE(sums_match_a_plain_loop) {
  for (const size_t n : {1UL, 63UL, 4097UL, (1UL << 21) + 3}) {
    const auto xs = random_ints(n, 1, 20);
    const auto ys = random_ints(n, 2, 20);
    const ast::Vector<int> x(xs);
    const ast::Vector<int> y(ys);
    const int sum = std::accumulate(xs.begin(), xs.end(), 0);
    const int dot = std::inner_product(xs.begin(), xs.end(), ys.begin(), 0);
    for_each_cut(n, [&] {
      BOOST_TEST(ast::Reduce(std::plus<>{})(x) == sum);
      BOOST_TEST(ast::Reduce(add)(x) == sum);
      BOOST_TEST(ast::Reduce(add).commutative()(x) == sum);
      BOOST_TEST(ast::MapReduce(std::multiplies<int>{}, std::plus<int>{})(x, y) == dot);
    });
  }
}

BOOST_AUTO_TEST_CASE(the_start_counts_once) {
  for_each_cut(6, [] { BOOST_TEST(ast::Reduce(std::plus<>{}).start(100)(ast::Vector<int>{1, 2, 3, 4, 5, 6}) == 121); });
}

BOOST_AUTO_TEST_CASE(no_identity_is_made_up) {
  const float infinity = std::numeric_limits<float>::infinity();
  for_each_cut(3, [&] {
    BOOST_TEST(ast::Reduce(ast::maximum)(ast::Vector<float>{-3, -1, -2}) == -1);
    BOOST_TEST(ast::Reduce(ast::maximum)(ast::Vector<float>(2, -infinity)) == -infinity);
    BOOST_TEST(ast::Reduce(ast::minimum)(ast::Vector<float>{3, 1, 2}) == 1);
  });
}

BOOST_AUTO_TEST_CASE(empty_input) {
  for_each_cut(4, [] {
    BOOST_TEST(ast::Reduce(std::multiplies<>{})(ast::Matrix<int>(2, 2, 3)) == 81);
    BOOST_TEST(ast::Reduce(std::multiplies<>{})(ast::Matrix<int>(0, 5)) == 1);
    BOOST_TEST(ast::Reduce(std::multiplies<>{}).start(7)(ast::Matrix<int>(5, 0)) == 7);
    BOOST_TEST(ast::Reduce(std::plus<>{})(ast::Vector<int>()) == 0);
    check_refused([] { ast::Reduce(add)(ast::Vector<int>()); }, {"Reduce", "empty", ".start()"});
  });
}

BOOST_AUTO_TEST_CASE(the_accumulator_loses_nothing) {
  for_each_cut(1000, [] {
    BOOST_TEST(ast::Reduce(std::plus<>{}).start(0)(ast::Vector<float>(1000, 0.5f)) == 500.0f);
    BOOST_TEST(ast::Reduce(std::plus<>{})(ast::Vector<std::uint8_t>(1000, 255)) == 255000);
    BOOST_TEST(ast::Reduce(std::plus<>{}).start(std::int64_t{0})(ast::Vector<int>(1000, 1 << 30)) == std::int64_t{1000}
                                                                                                         << 30);
  });
}

ASTERISM_FUNCTION(Interval, interval_at, (ast::Index2D at, ast::Row<int> row), {
  const Interval interval = {row(at.col), row(at.col) + 1};
  return interval;
});
ASTERISM_FUNCTION(int, rise, (ast::Region2D<int> r), { return r(1, 0) - r(0, 0); });

BOOST_AUTO_TEST_CASE(any_argument_can_feed_a_reduction) {
  const auto grid = filled(ast::Matrix<int>(9, 7), tabulate(63, [](size_t i) { return static_cast<int>(i); }));
  for_each_cut(63, [&] {
    BOOST_CHECK((ast::MapReduce(interval_at, join)(ast::indices(9, 7), ast::rows(grid)) == Interval{0, 63}));
    BOOST_TEST(ast::MapReduce(rise, std::plus<>{})(ast::region(grid).radius(1, 0)) == 8 * 7 * 7);
    BOOST_TEST(ast::MapReduce(rise, std::plus<>{})(ast::region(grid).radius(1, 0).edge(ast::Edge::Cyclic)) == 0);
  });
}

BOOST_AUTO_TEST_CASE(a_nan_loses_in_minimum_and_maximum) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  for (const size_t size : {9UL, 3000UL}) {
    for (const size_t place : {size_t{0}, size_t{5}, size - 1}) {
      std::vector<float> values(size, 3);
      values[1] = -1;
      values[6] = 9;
      values[place] = nan;
      const ast::Vector<float> in(values);
      for_each_cut(size, [&] {
        BOOST_TEST(ast::Reduce(ast::maximum)(in) == 9);
        BOOST_TEST(ast::Reduce(ast::minimum)(in) == -1);
      });
    }
  }
  BOOST_TEST(std::isnan(ast::Reduce(ast::maximum)(ast::Vector<float>(5, nan))));
}

BOOST_AUTO_TEST_SUITE_END()
