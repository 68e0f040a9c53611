// Each result is compared, bit for bit, with plain loops that spell out the fixed tree.
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/map_pairs.hpp>
#include <asterism/scan.hpp>

using std::size_t;

namespace {

using Floats = std::vector<float>;

Floats awkward_floats(size_t count, unsigned seed) {
  const auto ints = random_ints(count, seed, 1 << 22);
  return tabulate(count, [&](size_t i) { return static_cast<float>(ints[i]) / 3001; });
}

// Kept from being fused with an addition.
float product(float a, float b) {
  const volatile float rounded = a * b;
  return rounded;
}

Floats sums_of_runs(const Floats& values, size_t run) {
  Floats sums;
  for (size_t i = 0; i < values.size(); ++i)
    if (i % run == 0) sums.push_back(values[i]);
    else sums.back() += values[i];
  return sums;
}

Floats scanned_pairwise(Floats values) {
  if (values.size() < 2) return values;
  const Floats pairs =
      scanned_pairwise(tabulate(values.size() / 2, [&](size_t i) { return values[2 * i] + values[2 * i + 1]; }));
  for (size_t i = 1; i < values.size(); ++i) values[i] = i % 2 == 1 ? pairs[i / 2] : pairs[i / 2 - 1] + values[i];
  return values;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(reproducible, UsesEveryDevice)

ASTERISM_CONSTANT(int, signs[2], {-1, 1});
ASTERISM_FUNCTION(float, arithmetic, (float x, float y), { return min(x * y + x / y, INFINITY) * (float)signs[1]; });
ASTERISM_FUNCTION(float, blend, (ast::Region2D<float> r), { return r(0, -1) * r(0, 1) - r(1, 0); });

BOOST_AUTO_TEST_CASE(maps_fuse_nothing) {
  constexpr size_t n = 64UL * 100;
  const Floats xs = awkward_floats(n, 1);
  const Floats ys = awkward_floats(n, 2);
  const auto x = filled(ast::Matrix<float>(100, 64), xs);
  const auto y = filled(ast::Matrix<float>(100, 64), ys);
  for_each_cut(n, [&] {
    ast::Matrix<float> out(100, 64);
    ast::Map(arithmetic).reproducible()(out, x, y);
    check_elements(out, tabulate(n, [&](size_t i) { return product(xs[i], ys[i]) + xs[i] / ys[i]; }));
    ast::MapOverlap(blend).radius(1, 1).edge(ast::Edge::Cyclic).reproducible()(out, x);
    check_elements(out, tabulate(n, [&](size_t i) {
                     return product(xs[i / 64 * 64 + (i + 63) % 64], xs[i / 64 * 64 + (i + 1) % 64]) - xs[(i + 64) % n];
                   }));
  });
}

BOOST_AUTO_TEST_CASE(a_total_follows_one_tree) {
  for (const size_t n : {1UL, 256UL, 257UL, 300001UL}) {
    const Floats xs = awkward_floats(n, 3);
    const ast::Vector<float> x(xs);
    Floats level = tabulate(n, [&](size_t i) { return product(xs[i], xs[i]); });
    while (level.size() > 1) level = sums_of_runs(level, 256);
    for_each_cut(n / 256 + 1, [&] {
      BOOST_TEST(ast::MapReduce(std::multiplies<>{}, std::plus<>{}).reproducible().start(0.1f)(x, x) ==
                 0.1f + level[0]);
    });
  }
}

BOOST_AUTO_TEST_CASE(lines_follow_one_tree) {
  constexpr size_t n = 3000;
  const Floats xs = awkward_floats(n, 4);
  const ast::Vector<float> x(xs);
  const ast::Vector<float> factors{0.3f, 1.7f};
  const auto sums = [&](size_t run) {
    return tabulate(2, [&](size_t line) {
      return sums_of_runs(
          sums_of_runs(tabulate(n, [&](size_t i) { return product(line == 0 ? 0.3f : 1.7f, xs[i]); }), run), n)[0];
    });
  };
  for_each_cut(2, [&] {
    ast::Vector<float> out(2);
    ast::MapPairsReduce(std::multiplies<>{}, std::plus<>{}).reproducible()(out, factors, x);
    check_elements(out, sums(256));
    ast::Matrix<float> wide(2, n);
    ast::Matrix<float> tall(n, 2);
    ast::MapPairs(std::multiplies<>{})(wide, factors, x);
    ast::MapPairs(std::multiplies<>{})(tall, x, factors);
    ast::Reduce(std::plus<>{}).reproducible().rows(out, wide);
    check_elements(out, sums(256));
    ast::Reduce(std::plus<>{}).reproducible().cols(out, tall);
    check_elements(out, sums(64));
  });
}

BOOST_AUTO_TEST_CASE(a_scan_follows_one_tree) {
  for (const size_t n : {0UL, 1UL, 2UL, 7UL, 1000UL}) {
    Floats xs = awkward_floats(n, 5);
    const ast::Vector<float> x(xs);
    const Floats inclusive = scanned_pairwise(xs);
    xs.insert(xs.begin(), 0.1f);
    xs.pop_back();
    for_each_cut(n, [&] {
      ast::Vector<float> out(n);
      ast::Scan(std::plus<>{}).reproducible()(out, x);
      check_elements(out, inclusive);
      ast::Scan(std::plus<>{}).reproducible().exclusive(0.1f)(out, x);
      check_elements(out, scanned_pairwise(xs));
    });
  }
}

BOOST_AUTO_TEST_SUITE_END()
