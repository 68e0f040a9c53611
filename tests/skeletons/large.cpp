// Sizes past 32 bits and long float sums. These take seconds, so they run only when named.
#include "support/harness.hpp"

#include <asterism/scan.hpp>

using std::size_t;

BOOST_FIXTURE_TEST_SUITE(large, UsesEveryDevice, *boost::unit_test::disabled())

constexpr size_t past_32_bits = (size_t{1} << 32) + 5;

ASTERISM_FUNCTION(uint64_t, one_below, (size_t i, size_t n), { return i < n ? 1 : 0; });
ASTERISM_FUNCTION(uint8_t, marker, (size_t i), { return i >> 32 != 0 ? 3 : 1; });

BOOST_AUTO_TEST_CASE(counting_indices) {
  for (const size_t n : {(size_t{1} << 31) - 1, past_32_bits})
    BOOST_TEST(ast::MapReduce(one_below, std::plus<>{})(ast::indices(n), n) == n);
}

BOOST_AUTO_TEST_CASE(a_byte_vector) {
  ast::Vector<std::uint8_t> bytes(past_32_bits);
  ast::Map(marker)(bytes, ast::indices(past_32_bits));
  BOOST_TEST(ast::Reduce(std::plus<>{}).start(size_t{0})(bytes) == past_32_bits + 10);
}

ASTERISM_FUNCTION(float, add, (float a, float b), { return a + b; });

BOOST_AUTO_TEST_CASE(a_float_sum_does_not_stall) {
  ast::Vector<float> ones(100'000'000, 1.0f);
  for_each_cut(ones.size(), [&] {
    BOOST_TEST(std::abs(ast::Reduce(std::plus<>{})(ones) - 1e8) <= 100);
    BOOST_TEST(std::abs(ast::Reduce(add)(ones) - 1e8) <= 100);
  });
  ast::Scan(std::plus<>{})(ones, ones);
  BOOST_TEST(std::abs(ones.read()[ones.size() - 1] - 1e8) <= 100);
}

BOOST_AUTO_TEST_SUITE_END()
