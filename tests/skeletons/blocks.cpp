#include "support/harness.hpp"

#include <asterism/algorithm.hpp>
#include <asterism/block.hpp>
#include <asterism/by_key.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/outputs.hpp>
#include <asterism/tensor.hpp>

#include <numeric>
#include <random>

using std::size_t;

namespace {

constexpr size_t height = 23;
constexpr size_t width = 37;

struct Place {
  std::array<size_t, 2> first, count, step;

  [[nodiscard]] size_t size() const { return count[0] * count[1]; }
  [[nodiscard]] size_t cell(long row, long col) const {
    return (first[0] + static_cast<size_t>(row) * step[0]) * width + first[1] + static_cast<size_t>(col) * step[1];
  }
  [[nodiscard]] long row_of(size_t flat) const { return static_cast<long>(flat / count[1]); }
  [[nodiscard]] long col_of(size_t flat) const { return static_cast<long>(flat % count[1]); }
  [[nodiscard]] size_t cell(size_t flat) const { return cell(row_of(flat), col_of(flat)); }
  [[nodiscard]] auto of(ast::Matrix<int>& m) const { return ast::block(m, first, count, step); }
};

// With room for one more step on each side.
Place random_place(std::mt19937& engine, std::array<size_t, 2> count) {
  Place place{{}, count, {1 + engine() % 2, 1 + engine() % 3}};
  for (size_t axis = 0; axis < 2; ++axis)
    place.first[axis] =
        place.step[axis] + engine() % ((axis == 0 ? height : width) - (count[axis] + 1) * place.step[axis]);
  return place;
}

size_t copies_so_far() {
  const ast::Report report = ast::report();
  const auto copies = std::ranges::find(report.skeletons, "Copy", &ast::SkeletonReport::name);
  return copies == report.skeletons.end() ? 0 : copies->calls;
}

ASTERISM_FUNCTION(int, mixed, (int a, int b), { return (3 * a + b) % 1000; });
ASTERISM_FUNCTION(int, cross, (ast::Region2D<int> r),
                  { return (r(-1, 0) + 2 * r(1, 1) + 3 * r(0, -1) + r(0, 0)) % 1000; });
ASTERISM_FUNCTION(int, slope, (ast::Region1D<int> r), { return r(1) - 2 * r(-1); });
ASTERISM_STRUCT(Both, { int sum, difference; });
ASTERISM_FUNCTION(Both, both, (int a, int b), { return Both{a + b, a - b}; });

} // namespace

BOOST_FIXTURE_TEST_SUITE(blocks, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(random_blocks_of_one_container_act_as_if_copied_first) {
  for_each_cut(60, [] {
    std::mt19937 engine(1);
    auto cells = random_ints(height * width, 2);
    auto m = filled(ast::Matrix<int>(height, width), cells);
    for (int round = 0; round < 40; ++round) {
      const std::array<size_t, 2> count{1 + engine() % 9, 1 + engine() % 10};
      const Place out = random_place(engine, count);
      const Place in = random_place(engine, count);
      const bool wraps = round % 4 == 3;
      const auto before = cells;
      for (size_t flat = 0; flat < out.size(); ++flat) {
        const auto cols = static_cast<long>(count[1]);
        const auto r = [&](long down, long right) {
          const long col = in.col_of(flat) + right;
          return before[in.cell(in.row_of(flat) + down, wraps ? (col + cols) % cols : col)];
        };
        cells[out.cell(flat)] = round % 2 == 0 ? mixed(r(0, 0), before[out.cell(flat)])
                                               : (r(-1, 0) + 2 * r(1, 1) + 3 * r(0, -1) + r(0, 0)) % 1000;
      }
      if (round % 2 == 0) ast::Map(mixed)(out.of(m), in.of(m), out.of(m));
      else
        ast::MapOverlap(cross).radius(1, 1).edge(
            ast::Edge::Surrounding, wraps ? ast::Edge::Cyclic : ast::Edge::Surrounding)(out.of(m), in.of(m));
    }
    check_elements(m, cells);
  });
}

BOOST_AUTO_TEST_CASE(a_block_has_edges_of_its_own_and_a_slice_has_surroundings) {
  const auto cells = random_ints(height * width, 3);
  const auto m = filled(ast::Matrix<int>(height, width), cells);
  const auto inner = ast::block(m, {2, 3}, {height - 4, width - 5});
  const auto alone = filled(ast::Matrix<int>(height - 4, width - 5), inner.to_vector());
  const auto stencil = ast::MapOverlap(cross).radius(1, 1).pad(7);
  for_each_cut(inner.size(), [&] {
    for (const ast::Edge edge :
         {ast::Edge::Duplicate, ast::Edge::Cyclic, ast::Edge::Pad, ast::Edge::Reflect, ast::Edge::None}) {
      ast::Matrix<int> expected(height - 4, width - 5);
      ast::Matrix<int> actual(height - 4, width - 5);
      stencil.edge(edge)(expected, alone);
      stencil.edge(edge)(actual, inner);
      check_elements(actual, expected.to_vector());
    }
    ast::Matrix<int> all(height, width);
    ast::Matrix<int> band(5, width);
    stencil.edge(ast::Edge::Pad)(all, m);
    stencil.edge(ast::Edge::Surrounding, ast::Edge::Pad)(band, ast::slice(m, 1, 5));
    check_elements(band, ast::slice(all, 1, 5).to_vector());
  });
}

BOOST_AUTO_TEST_CASE(other_ranks_and_other_skeletons) {
  for_each_cut(12, [] {
    ast::Tensor3<int> t(3, 4, 5);
    ast::iota(t);
    const auto part = ast::block(ast::block(t, {1, 0, 1}, {2, 4, 4}), {0, 1, 0}, {2, 2, 2}, {1, 2, 3});
    BOOST_TEST(part.to_vector() == (std::vector{26, 29, 36, 39, 46, 49, 56, 59}));
    BOOST_TEST(ast::Reduce(std::plus<>{})(part) == 340);
    ast::Scan(std::plus<>{})(part, part);
    BOOST_TEST(part.to_vector() == (std::vector{26, 55, 91, 130, 176, 225, 281, 340}));
    BOOST_TEST(t.read()(1, 1, 2) == 27);

    ast::Vector<int> v{1, 2, 4, 8, 16, 32, 64};
    ast::MapOverlap(slope).radius(1).edge(ast::Edge::Surrounding)(ast::block(v, {1}, {2}, {2}),
                                                                  ast::block(v, {2}, {2}, {2}));
    check_elements(v, {1, 14, 4, 56, 16, 32, 64});

    auto m = filled(ast::Matrix<int>(3, 4), std::vector{1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0});
    const auto column = [&](int col) { return ast::block(m, {0, col}, {3, 1}); };
    ast::Map(both)(ast::outputs(column(2), column(3)), column(0), column(1));
    ast::Vector<int> sums(2);
    ast::Reduce(std::plus<>{}).rows(sums, ast::block(m, {1, 1}, {2, 3}));
    check_elements(sums, {10, 16});
  });
}

BOOST_AUTO_TEST_CASE(a_fold_by_key_goes_into_a_block) {
  for_each_cut(3, [] {
    ast::Matrix<int> grid(2, 3, 1);
    ast::ReduceByKey(std::plus<>{}).into(ast::block(grid, {0, 1}, {2, 2}), ast::Vector{3, 0, 3}, ast::Vector{1, 2, 4});
    check_elements(grid, {1, 3, 1, 1, 1, 6});
  });
}

BOOST_AUTO_TEST_CASE(blocks_that_do_not_overlap_are_not_copied) {
  ast::Matrix<int> m(height, width);
  const auto stencil = ast::MapOverlap(cross).radius(1, 1).edge(ast::Edge::Surrounding);
  const size_t before = copies_so_far();
  for_each_cut(height, [&] {
    ast::copy(ast::block(m, {0, 0}, {height, 1}), ast::block(m, {0, 1}, {height, 1}));
    ast::Map(mixed)(ast::block(m, {0, 0}, {8, 8}, {2, 2}), ast::block(m, {0, 1}, {8, 8}, {2, 2}),
                    ast::block(m, {1, 0}, {8, 8}, {2, 2}));
    stencil(ast::block(m, {1, 0}, {9, 9}), ast::block(m, {1, 10}, {9, 9}));
  });
  BOOST_TEST(copies_so_far() == before);
  stencil(ast::block(m, {1, 0}, {9, 9}), ast::block(m, {1, 9}, {9, 9}));
  BOOST_TEST(copies_so_far() == before + 1);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(misuse_of_blocks_is_refused) {
  ast::Matrix<int> m(4, 6);
  ast::Matrix<int> out(2, 2);
  check_refused([&] { static_cast<void>(ast::block(m, {3, 0}, {2, 2})); }, {"block", "axis 0", "4 x 6"});
  check_refused([&] { static_cast<void>(ast::block(m, {0, -1}, {2, 2})); }, {"block", "axis 1", "from -1"});
  check_refused([&] { static_cast<void>(ast::block(m, {0, 0}, {2, 4}, {1, 2})); }, {"block", "in steps of 2"});
  check_refused([&] { static_cast<void>(ast::block(m, {0, 0}, {2, 2}, {0, 1})); }, {"block", "at least 1"});
  check_refused([&] { ast::copy(out, ast::block(m, {0, 0}, {2, 3})); }, {"2 x 3", "2 x 2"});
  const auto stencil = ast::MapOverlap(cross).radius(1, 1).edge(ast::Edge::Surrounding);
  stencil(out, ast::block(m, {1, 3}, {2, 2}));
  check_refused([&] { stencil(out, ast::block(m, {1, 4}, {2, 2})); }, {"Surrounding", "axis 1", "0 after"});
  check_refused([&] { stencil(out, ast::Matrix<int>(2, 2)); }, {"Surrounding", "axis 0"});
  check_refused(
      [&] {
        ast::Map(both)(ast::outputs(ast::block(m, {0, 0}, {2, 2}), ast::block(m, {1, 1}, {2, 2})),
                       ast::block(m, {2, 4}, {2, 2}), ast::block(m, {0, 4}, {2, 2}));
      },
      {"overlap"});
  ast::copy(ast::block(m, {4, 6}, {0, 0}), ast::block(m, {0, 0}, {0, 0}));
}
