// Red-black updates and separable filters.
#include "support/fusing.hpp"
#include "support/harness.hpp"

#include <asterism/map_overlap.hpp>
#include <asterism/tensor.hpp>

using std::size_t;

namespace {

constexpr long rows = 9;
constexpr long cols = 12;
using Cells = std::vector<int>;

int at(const Cells& cells, long row, long col) {
  return cells[static_cast<size_t>(std::clamp(row, 0L, rows - 1) * cols + std::clamp(col, 0L, cols - 1))];
}

bool is_inside(long row, long col, long down, long across) {
  return row >= down && row < rows - down && col >= across && col < cols - across;
}

template <class F>
Cells for_each_cell(const F& f) {
  return tabulate(rows * cols,
                  [&](size_t flat) { return f(static_cast<long>(flat) / cols, static_cast<long>(flat) % cols); });
}

Cells swept(const Cells& in, const Cells& kept, long colour, long border) {
  return for_each_cell([&](long row, long col) {
    if ((row + col) % 2 != colour || !is_inside(row, col, border, border)) return at(kept, row, col);
    return at(in, row - 1, col) + 2 * at(in, row, col + 1) + 3 * at(in, row + 1, col + 1) + 5 * at(in, row + 1, col);
  });
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(sweeps, UsesEveryDevice)

// It reads a cell of its own colour too, and the grid through a second argument.
ASTERISM_FUNCTION(int, relax, (ast::Region2D<int> r, ast::Region2D<int> again),
                  { return r(-1, 0) + 2 * r(0, 1) + 3 * r(1, 1) + 5 * again(1, 0); });

BOOST_AUTO_TEST_CASE(each_colour_reads_the_values_from_before_its_sweep) {
  const Cells before = random_ints(rows * cols, 1);
  const Cells other(before.size(), 7);
  for (const long border : {0, 1}) {
    const Cells red = swept(before, before, 0, border);
    for_each_cut(before.size(), [&] {
      const auto stencil =
          ast::MapOverlap(relax).radius(1, 1).edge(border == 1 ? ast::Edge::None : ast::Edge::Duplicate);
      const auto check = [&](ast::Update colours, bool in_place, const Cells& expected) {
        auto in = filled(ast::Matrix<int>(rows, cols), before);
        auto apart = filled(ast::Matrix<int>(rows, cols), other);
        auto& out = in_place ? in : apart;
        stencil.update(colours)(out, in, ast::region(in).radius(1, 1));
        check_elements(out, expected);
      };
      const Cells both = swept(red, red, 1, border);
      check(ast::Update::Red, true, red);
      check(ast::Update::Black, true, swept(before, before, 1, border));
      check(ast::Update::RedBlack, true, both);
      check(ast::Update::Red, false, swept(before, other, 0, border));
      check(ast::Update::RedBlack, false, for_each_cell([&](long row, long col) {
              return is_inside(row, col, border, border) ? at(both, row, col) : 7;
            }));
    });
  }
}

ASTERISM_FUNCTION(int, cross, (ast::Region2D<int> r, int own),
                  { return (r(-1, 0) + 2 * r(0, +1) + 3 * r(0, 0) + 5 * r(1, 0) + 7 * r(0, -1) + own) % 1009; });
ASTERISM_FUNCTION(int, knight, (ast::Region2D<int> r, int own), { return (r(-1, 2) + 2 * r(2, -1) + own) % 1009; });
ASTERISM_FUNCTION(int, bishop, (ast::Region2D<int> r, int own), { return (r(-1, 0) + 2 * r(1, -1) + own) % 1009; });
ASTERISM_FUNCTION(int, passed_on, (ast::Region2D<int> r, int own), { return bishop(r, own) + r(0, 1); });
ASTERISM_FUNCTION(int, computed, (ast::Region2D<int> r, int own), { return (r(0, 1 + r.radius[1] / 2) + own) % 1009; });

namespace {

void keep_colour(ast::Matrix<int>& grid, const ast::Matrix<int>& whole_sweep, size_t colour, size_t border) {
  const auto from = whole_sweep.read();
  const auto to = grid.write();
  for (size_t row = border; row + border < grid.rows(); ++row)
    for (size_t col = border; col + border < grid.cols(); ++col)
      if ((row + col) % 2 == colour) to(row, col) = from(row, col);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_sweep_is_in_place_unless_a_cell_may_read_its_own_colour) {
  using enum ast::Edge;
  size_t sweeps = 0;
  const auto check = [&](const auto& function, ast::Edge edge, size_t width, bool is_safe) {
    BOOST_TEST_INFO_SCOPE("sweep " << sweeps);
    const std::string name = "coloured " + std::to_string(sweeps++);
    const auto stencil = ast::MapOverlap(function).radius(2, 2).edge(edge);
    const auto start = tabulate(40 * width, [](size_t flat) { return static_cast<int>(flat * flat % 1009); });
    auto expected = filled(ast::Matrix<int>(40, width), start);
    ast::Matrix<int> next(40, width);
    for (int step = 0; step < 30; ++step) {
      stencil(next, expected, expected);
      keep_colour(expected, next, 0, edge == None ? 2 : 0);
      stencil(next, expected, expected);
      keep_colour(expected, next, 1, edge == None ? 2 : 0);
    }
    for (const ast::Device kind : devices_under_test()) {
      const EagerFusion eager(3);
      auto grid = filled(ast::Matrix<int>(40, width), start);
      const auto named = stencil.on(kind).name(name);
      for (int step = 0; step < 28; ++step) named.update(ast::Update::RedBlack)(grid, grid, grid);
      for (int sweep = 0; sweep < 4; ++sweep)
        named.update(sweep % 2 == 0 ? ast::Update::Red : ast::Update::Black)(grid, grid, grid);
      check_elements(grid, expected.to_vector());
    }
    if (ast::cluster::size() == 1) BOOST_TEST((ast::report().at(name).calls_in_place > 0) == is_safe);
  };
  check(cross, Duplicate, 137, true);
  check(cross, Cyclic, 137, false);
  check(cross, Cyclic, 138, true);
  check(cross, None, 138, true);
  check(knight, Pad, 137, true);
  check(knight, Reflect, 137, false);
  check(knight, Pad, 37, false);
  check(bishop, Pad, 137, false);
  check(passed_on, Pad, 137, false);
  check(computed, Pad, 137, false);
}

ASTERISM_FUNCTION(int, of_faces, (ast::Region3D<int> r),
                  { return (r(-1, 0, 0) + 2 * r(0, 1, 0) + 3 * r(0, 0, -1) + r(0, 0, 0)) % 1009; });

// A pair of cells may lie across the end of a line, and a plane may end within one.
BOOST_AUTO_TEST_CASE(a_cube_in_place_is_as_one_through_a_temporary) {
  for (const size_t lines : {3UL, 4UL}) {
    const auto start =
        filled(ast::Tensor3<int>(6, lines, 129), tabulate(6 * lines * 129, [](size_t at) { return at * at % 1009; }));
    const auto sweep = ast::MapOverlap(of_faces).radius(1, 1, 1).update(ast::Update::RedBlack);
    ast::Tensor3<int> expected = start;
    for (int step = 0; step < 24; ++step) sweep(expected, ast::Tensor3<int>(expected));
    for (const ast::Device kind : devices_under_test()) {
      const EagerFusion eager(2);
      ast::Tensor3<int> cube = start;
      for (int step = 0; step < 24; ++step) sweep.on(kind).name("cube")(cube, cube);
      check_elements(cube, expected.to_vector());
    }
    for_each_cut(start.size(), [&] {
      ast::Tensor3<int> halves = start;
      ast::Tensor3<int> at_once(6, lines, 129);
      sweep.update(ast::Update::Red)(halves, start);
      sweep.update(ast::Update::Black)(halves, halves);
      sweep(at_once, start);
      check_elements(halves, at_once.to_vector());
    });
  }
  if (ast::cluster::size() == 1) BOOST_TEST(ast::report().at("cube").calls_in_place > 0U);
}

ASTERISM_FUNCTION(int, next_along, (ast::Region3D<int> r), { return r(0, 0, 1) + 1; });

BOOST_AUTO_TEST_CASE(red_is_an_even_sum_of_all_indices) {
  for_each_cut(8, [] {
    ast::Tensor3<int> t(2, 2, 2);
    const auto sweep =
        ast::MapOverlap(next_along).radius(0, 0, 1).edge(ast::Edge::Cyclic).update(ast::Update::RedBlack);
    sweep(t, t);
    ast::Tensor3<int> wrong(2, 2, 3);
    check_refused([&] { sweep(wrong, t); }, {"argument 2", "2 x 2 x 2", "2 x 2 x 3"});
    check_elements(t, {1, 2, 2, 1, 2, 1, 1, 2});
  });
}

ASTERISM_FUNCTION(int, lopsided, (ast::Region1D<int> r), { return r(-r.radius[0]) + 2 * r(0) + 4 * r(r.radius[0]); });

BOOST_AUTO_TEST_CASE(a_separable_filter_goes_along_the_rows_and_then_down) {
  const Cells before = random_ints(rows * cols, 2);
  const auto filtered = [&](long down, long across) {
    const Cells half = for_each_cell([&](long row, long col) {
      return at(before, row, col - across) + 2 * at(before, row, col) + 4 * at(before, row, col + across);
    });
    return for_each_cell([&](long row, long col) {
      return at(half, row - down, col) + 2 * at(half, row, col) + 4 * at(half, row + down, col);
    });
  };
  for_each_cut(before.size(), [&] {
    const auto filter = ast::MapOverlap(lopsided).separable();
    auto m = filled(ast::Matrix<int>(rows, cols), before);
    ast::Matrix<int> out(rows, cols, 7);
    filter.radius(1, 3).edge(ast::Edge::None)(out, m);
    const Cells all = filtered(1, 3);
    check_elements(
        out, for_each_cell([&](long row, long col) { return is_inside(row, col, 1, 3) ? at(all, row, col) : 7; }));
    filter.radius(2)(m, m);
    check_elements(m, filtered(2, 2));
    check_refused([&] { filter.radius(1, 1, 1)(m, m); }, {"2 axes", "3 radii"});
  });
}

BOOST_AUTO_TEST_SUITE_END()

namespace {

struct OnlyMoveAssigned { // NOLINT(cppcoreguidelines-special-member-functions)
  OnlyMoveAssigned() = default;
  OnlyMoveAssigned(const OnlyMoveAssigned&) = default;
  OnlyMoveAssigned& operator=(OnlyMoveAssigned&&) = default;

  int sweeps = 0;
};

} // namespace

BOOST_AUTO_TEST_CASE(red_black_needs_no_copy_assignment, *boost::unit_test::precondition(Needs{ast::Device::Cpu})) {
  ast::Matrix<OnlyMoveAssigned> grid(20, 20);
  ast::MapOverlap([](const ast::Region2D<OnlyMoveAssigned>& cells) {
    OnlyMoveAssigned cell = cells(0, 1);
    ++cell.sweeps;
    return cell;
  })
      .radius(1, 1)
      .update(ast::Update::RedBlack)(grid, grid);
  BOOST_TEST(grid.read()(4, 4).sweeps == 1);
  BOOST_TEST(grid.read()(4, 5).sweeps == 2);
}
