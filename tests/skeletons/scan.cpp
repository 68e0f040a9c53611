#include "support/elements.hpp"
#include "support/harness.hpp"

#include <asterism/scan.hpp>

#include <numeric>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(scan, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(operands_keep_their_order_and_are_never_padding) {
  for (const size_t n : {1UL, 31UL, 33UL, 257UL, 1025UL, 100000UL}) {
    const ast::Vector<Interval> intervals(tabulate(n, [](size_t i) { return unit_interval(i + 1); }));
    for_each_cut(n, [&] {
      ast::Vector<Interval> out(n);
      ast::Scan(join)(out, intervals);
      check_elements(out, tabulate(n, [](size_t i) { return Interval{1, static_cast<int>(i) + 2}; }));
      ast::Scan(join).exclusive(unit_interval(0))(out, intervals);
      check_elements(out, tabulate(n, [](size_t i) { return Interval{0, static_cast<int>(i) + 1}; }));
    });
  }
}

ASTERISM_FUNCTION(int, add, (int a, int b), { return a + b; });

BOOST_AUTO_TEST_CASE(sums_match_a_plain_loop_also_in_place) {
  // The last size gives a GPU's blocks more than one tile each.
  for (const size_t n : {2UL, 63UL, 4097UL, 12000001UL}) {
    const auto values = random_ints(n, 1);
    std::vector<int> inclusive(n);
    std::vector<int> exclusive(n);
    std::inclusive_scan(values.begin(), values.end(), inclusive.begin());
    std::exclusive_scan(values.begin(), values.end(), exclusive.begin(), 5);
    const auto check_with = [&](const auto& scan) {
      ast::Vector<int> in(values);
      ast::Vector<int> out(n);
      scan(out, in);
      scan.exclusive(5)(in, in);
      check_elements(out, inclusive);
      check_elements(in, exclusive);
    };
    for_each_cut(n, [&] {
      check_with(ast::Scan(std::plus<>{}));
      check_with(ast::Scan(add));
    });
  }
}

BOOST_AUTO_TEST_CASE(the_start_counts_once) {
  for_each_cut(6, [] {
    ast::Vector<int> v{1, 2, 3, 4, 5, 6};
    ast::Scan(add).commutative().exclusive(100)(v, v);
    check_elements(v, {100, 101, 103, 106, 110, 115});
    ast::Vector<int> none;
    ast::Scan(add).exclusive(100)(none, none);
    BOOST_TEST(none.size() == 0U);
  });
}

BOOST_AUTO_TEST_CASE(it_accumulates_in_the_output_type_in_row_major_order) {
  for_each_cut(6, [] {
    ast::Matrix<std::int64_t> out(2, 3);
    ast::Scan(std::plus<>{})(out, ast::Matrix<std::uint8_t>(2, 3, 200));
    check_elements(out, {200, 400, 600, 800, 1000, 1200});
    ast::Vector<float> peaks{-3, -4, -1, -2, 5, 0};
    ast::Scan(ast::maximum)(peaks, peaks);
    check_elements(peaks, {-3, -3, -1, -1, 5, 5});
  });
}

BOOST_AUTO_TEST_SUITE_END()
