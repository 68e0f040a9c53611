#include "support/elements.hpp"
#include "support/harness.hpp"

#include <asterism/scan.hpp>

#include <numeric>

namespace {

template <class T, class Add>
void check_skeletons_on(const Add& add, std::size_t n) {
  const std::vector<int> words = random_ints(n * sizeof(T) / sizeof(int) + 1, 1, 1 << 30);
  std::vector<T> values(n);
  std::memcpy(values.data(), words.data(), n * sizeof(T));
  std::vector<T> scanned(n);
  std::partial_sum(values.begin(), values.end(), scanned.begin(), add);
  const ast::Vector<T> in(values);
  for_each_cut(n, [&] {
    ast::Vector<T> out(n);
    ast::Map(add)(out, in, values[0]);
    check_elements(out, tabulate(n, [&](std::size_t i) { return add(values[i], values[0]); }));
    ast::Scan(add)(out, in);
    check_elements(ast::Vector<T>(out), scanned);
    BOOST_CHECK(ast::Reduce(add)(in) == scanned.back());
    BOOST_CHECK(ast::Reduce(add).commutative()(in) == scanned.back());
  });
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(element_sizes, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(three_bytes) {
  for (const std::size_t n : {9UL, 600001UL}) check_skeletons_on<Bytes3>(add3, n);
}

BOOST_AUTO_TEST_CASE(twelve_bytes) {
  for (const std::size_t n : {9UL, 600001UL}) check_skeletons_on<Bytes12>(add12, n);
}

BOOST_AUTO_TEST_CASE(five_hundred_and_twelve_bytes) {
  for (const std::size_t n : {9UL, 1001UL}) check_skeletons_on<Bytes512>(add512, n);
}

BOOST_AUTO_TEST_SUITE_END()
