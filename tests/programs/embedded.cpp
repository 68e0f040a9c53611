// Run on the accelerator of modest_opencl.cpp alone. Each container is about twice as large as its memory.
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/map_pairs.hpp>
#include <asterism/map_pool.hpp>
#include <asterism/scan.hpp>

#include <numeric>

using std::size_t;

namespace {

constexpr size_t side = 1000;
constexpr size_t cells = side * side;

ASTERISM_FUNCTION(float, halved, (int x), { return 0.5f * (float)x; });
ASTERISM_FUNCTION(int, across, (ast::Region2D<int> r), { return r(-1, -1) - r(1, 1); });
ASTERISM_FUNCTION(int, diagonal, (ast::Pool2D<int> p), { return p(0, 0) + p(1, 1); });

struct Image : UsesEveryDevice {
  std::vector<int> pixels = random_ints(cells, 1);
  ast::Matrix<int> image = filled(ast::Matrix<int>(side, side), pixels);
  ast::Report before = ast::report();

  // In pixels of four bytes, with a fifth more for the rows that pieces share.
  void check_traffic(size_t there, size_t back) const {
    const ast::Report after = ast::report();
    BOOST_TEST(after.bytes_to_devices - before.bytes_to_devices <= 4 * there * 6 / 5 + 65536);
    BOOST_TEST(after.bytes_to_host - before.bytes_to_host <= 4 * back * 6 / 5 + 65536);
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(embedded, Image)

BOOST_AUTO_TEST_CASE(map) {
  ast::Matrix<float> out(side, side);
  ast::Map(halved)(out, image);
  check_elements(out, tabulate(cells, [&](size_t at) { return halved(pixels[at]); }));
  check_traffic(cells, cells);
}

BOOST_AUTO_TEST_CASE(folds) {
  const int total = std::reduce(pixels.begin(), pixels.end());
  BOOST_TEST(ast::Reduce(std::plus<>{})(image) == total);
  BOOST_TEST(ast::MapReduce(halved, std::plus<>{})(image) == halved(total));
  std::vector<int> by_rows(side);
  std::vector<int> by_cols(side);
  for (size_t at = 0; at < cells; ++at) {
    by_rows[at / side] += pixels[at];
    by_cols[at % side] += pixels[at];
  }
  ast::Vector<int> sums(side);
  ast::Reduce(std::plus<>{}).rows(sums, image);
  check_elements(sums, by_rows);
  ast::Reduce(std::plus<>{}).cols(sums, image);
  check_elements(sums, by_cols);
  check_traffic(4 * cells, 2 * side);
}

// It reads its input once for the totals of the pieces, and once to scan them.
BOOST_AUTO_TEST_CASE(scan) {
  ast::Matrix<int> out(side, side);
  ast::Scan(std::plus<>{})(out, image);
  std::partial_sum(pixels.begin(), pixels.end(), pixels.begin());
  check_elements(out, pixels);
  check_traffic(2 * cells, cells);
}

BOOST_AUTO_TEST_CASE(stencil) {
  ast::Matrix<int> out(side, side);
  ast::MapOverlap(across).radius(1, 1)(out, image);
  const auto before_it = [](size_t index) { return std::max<size_t>(index, 1) - 1; };
  const auto after_it = [](size_t index) { return std::min(index + 1, side - 1); };
  check_elements(out, tabulate(cells, [&](size_t at) {
                   return pixels[before_it(at / side) * side + before_it(at % side)] -
                          pixels[after_it(at / side) * side + after_it(at % side)];
                 }));
  check_traffic(cells, cells);
}

BOOST_AUTO_TEST_CASE(pools) {
  ast::Matrix<int> out(side / 2, side / 2);
  ast::MapPool(diagonal).window(2, 2)(out, image);
  check_elements(out, tabulate(out.size(), [&](size_t at) {
                   const size_t corner = at / out.cols() * 2 * side + at % out.cols() * 2;
                   return pixels[corner] + pixels[corner + side + 1];
                 }));
  check_traffic(cells, cells / 4);
}

BOOST_AUTO_TEST_CASE(pairs) {
  const auto numbers = random_ints(side, 2);
  const ast::Vector<int> line(numbers);
  ast::MapPairs(std::multiplies<>{})(image, line, line);
  check_elements(image, tabulate(cells, [&](size_t at) { return numbers[at / side] * numbers[at % side]; }));
  ast::Vector<int> sums(side);
  ast::MapPairsReduce(std::multiplies<>{}, std::plus<>{})(sums, line, line);
  const int total = std::reduce(numbers.begin(), numbers.end());
  check_elements(sums, tabulate(side, [&](size_t at) { return numbers[at] * total; }));
  check_traffic(2 * side, cells + side);
}

BOOST_AUTO_TEST_SUITE_END()

ASTERISM_STRUCT(Table, { int entries[300]; });
ASTERISM_FUNCTION(int, looked_up, (int at, Table table), { return table.entries[at]; });

BOOST_AUTO_TEST_CASE(a_value_that_is_too_large_for_a_parameter_is_refused) {
  ast::Vector<int> out(1);
  check_refused([&] { ast::Map(looked_up)(out, out, Table{}); }, {"allows 1024", "whole()"});
}
