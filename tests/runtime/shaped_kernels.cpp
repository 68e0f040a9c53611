// Grids that are large enough for a GPU's thread to take a tile. A loop starts with each call's usual kernel, and goes
// on with one that has the grid's shape as constants.
#include "support/fusing.hpp"
#include "support/harness.hpp"

#include <asterism/block.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/outputs.hpp>

#include <numeric>

using ast::Device;
using std::size_t;

namespace {

ASTERISM_STRUCT(Nine, { unsigned words[9]; });

ASTERISM_FUNCTION(uint8_t, mixed_bytes, (ast::Region2D<uint8_t> r),
                  { return (uint8_t)(r(0, 0) + 3 * r(-1, 1) + 5 * r(1, 0) + 7 * r(0, -1)); });
ASTERISM_FUNCTION(unsigned, mixed_words, (ast::Region2D<unsigned> r),
                  { return r(0, 0) + 3 * r(-1, 1) + 5 * r(1, 0) + 7 * r(0, -1); });
ASTERISM_FUNCTION(Nine, mixed_structs, (ast::Region2D<Nine> r), {
  Nine made = r(0, 0);
  for (int word = 0; word < 9; ++word)
    made.words[word] += 3 * r(-1, 1).words[word] + 5 * r(1, 0).words[word] + 7 * r(0, -1).words[word];
  return made;
});
ASTERISM_STRUCT(Both, { unsigned sum, difference; });
ASTERISM_FUNCTION(Both, both_of, (unsigned a, unsigned b), {
  const Both both = {a + 3 * b, a - b};
  return both;
});

constexpr int rounds = 3;
constexpr int steps_of_a_round = 4;

struct Extents {
  size_t rows, columns;

  [[nodiscard]] size_t cells() const { return rows * columns; }
};

template <class T>
std::vector<T> first_cells(Extents extents) {
  return tabulate(extents.cells(), [](size_t cell) { return static_cast<T>(cell * cell >> 3); });
}

// What the three stencils do, with 0 past the edges unless they are cyclic.
template <class T>
std::vector<T> mixed(const std::vector<T>& grid, Extents extents, ast::Edge edge) {
  return tabulate(grid.size(), [&](size_t cell) {
    const auto at = [&](size_t down, size_t right) -> unsigned {
      const size_t row = cell / extents.columns + down - 1;
      const size_t column = cell % extents.columns + right - 1;
      if (edge == ast::Edge::Pad && (row >= extents.rows || column >= extents.columns)) return 0;
      return grid[(row + extents.rows) % extents.rows * extents.columns + (column + extents.columns) % extents.columns];
    };
    return static_cast<T>(at(1, 1) + 3 * at(0, 2) + 5 * at(2, 1) + 7 * at(1, 0));
  });
}

// Runs the rounds of a loop on each device. It fails if a CUDA GPU has built no kernel for the calls of that name.
void on_each_device(const std::string& name, const auto& test) {
  const EagerFusion eager;
  for (const Device kind : accelerators()) {
    test(kind);
    ast::wait();
    if (kind == Device::Cuda) BOOST_TEST(ast::report().at(name).specialised_calls > 0U, ast::report());
  }
}

template <class T>
void check_stencil(const std::string& name, const auto& function, Extents extents, ast::Edge edge) {
  on_each_device(name, [&](Device kind) {
    std::vector<T> model = first_cells<T>(extents);
    auto now = filled(ast::Matrix<T>(extents.rows, extents.columns), model);
    ast::Matrix<T> next(extents.rows, extents.columns);
    for (int round = 0; round < rounds; ++round) {
      for (int step = 0; step < steps_of_a_round; ++step, swap(now, next))
        ast::MapOverlap(function).radius(1, 1).edge(edge).on(kind).name(name)(next, now);
      for (int step = 0; step < steps_of_a_round; ++step) model = mixed(model, extents, edge);
      check_elements(now, model);
    }
  });
}

boost::test_tools::assertion_result has_a_device(boost::unit_test::test_unit_id /*test*/) {
  return !accelerators().empty();
}

} // namespace

BOOST_AUTO_TEST_SUITE(shaped_kernels, *boost::unit_test::precondition(has_a_device) * on_one_rank)

BOOST_AUTO_TEST_CASE(bytes_in_aligned_rows) {
  check_stencil<std::uint8_t>("padded bytes", mixed_bytes, {515, 1032}, ast::Edge::Pad);
  check_stencil<std::uint8_t>("cyclic bytes", mixed_bytes, {515, 1032}, ast::Edge::Cyclic);
}

BOOST_AUTO_TEST_CASE(odd_rows_and_a_single_column) {
  check_stencil<unsigned>("odd rows", mixed_words, {515, 1031}, ast::Edge::Pad);
  check_stencil<unsigned>("one column", mixed_words, {530'001, 1}, ast::Edge::Cyclic);
}

BOOST_AUTO_TEST_CASE(a_struct_for_each_cell) {
  on_each_device("structs", [](Device kind) {
    constexpr Extents extents{37, 150};
    std::vector<unsigned> model = first_cells<unsigned>(extents);
    // The stencil is linear, so word k stays k + 1 times the first.
    const auto structs = [&] {
      return tabulate(model.size(), [&](size_t cell) {
        Nine made{};
        for (unsigned word = 0; word < 9; ++word) made.words[word] = (word + 1) * model[cell];
        return made;
      });
    };
    auto now = filled(ast::Matrix<Nine>(extents.rows, extents.columns), structs());
    ast::Matrix<Nine> next(extents.rows, extents.columns);
    for (int round = 0; round < rounds; ++round) {
      for (int step = 0; step < steps_of_a_round; ++step, swap(now, next))
        ast::MapOverlap(mixed_structs).radius(1, 1).edge(ast::Edge::Cyclic).on(kind).name("structs")(next, now);
      for (int step = 0; step < steps_of_a_round; ++step) model = mixed(model, extents, ast::Edge::Cyclic);
      BOOST_TEST(std::ranges::equal(now.to_vector(), structs(),
                                    [](const Nine& a, const Nine& b) { return std::ranges::equal(a.words, b.words); }));
    }
  });
}

BOOST_AUTO_TEST_CASE(two_blocks_of_one_container_as_outputs) {
  on_each_device("halves", [](Device kind) {
    constexpr Extents extents{40, 66};
    constexpr size_t half = extents.columns / 2;
    std::vector<unsigned> model = first_cells<unsigned>(extents);
    auto grid = filled(ast::Matrix<unsigned>(extents.rows, extents.columns), model);
    const auto left = ast::block(grid, {1, 0}, {extents.rows - 1, half});
    const auto right = ast::block(grid, {1, half}, {extents.rows - 1, half});
    for (int round = 0; round < rounds; ++round) {
      for (int step = 0; step < steps_of_a_round; ++step)
        ast::Map(both_of).on(kind).name("halves")(ast::outputs(left, right), left, right);
      for (int step = 0; step < steps_of_a_round; ++step)
        for (size_t cell = extents.columns; cell < model.size(); ++cell) {
          if (cell % extents.columns >= half) continue;
          const Both both = both_of(model[cell], model[cell + half]);
          model[cell] = both.sum;
          model[cell + half] = both.difference;
        }
      check_elements(grid, model);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_sum_of_what_a_stencil_writes) {
  const EagerFusion eager;
  for (const Device kind : accelerators()) {
    constexpr Extents extents{515, 1031};
    const size_t fused_before = fused_calls();
    std::vector<unsigned> model = first_cells<unsigned>(extents);
    auto now = filled(ast::Matrix<unsigned>(extents.rows, extents.columns), model);
    ast::Matrix<unsigned> next(extents.rows, extents.columns);
    ast::Scalar<unsigned> kept;
    for (int step = 0; step < 16; ++step) {
      const auto sum = ast::Reduce(std::plus<>{}).start(5U).on(kind);
      ast::MapOverlap(mixed_words).radius(1, 1).edge(ast::Edge::Pad).on(kind)(next, now);
      if (step % 2 == 0) sum.into(kept, next);
      const unsigned total = step % 2 == 0 ? kept.get() : sum(next);
      swap(now, next);
      model = mixed(model, extents, ast::Edge::Pad);
      BOOST_TEST(total == std::accumulate(model.begin(), model.end(), 5U));
    }
    check_elements(now, model);
    BOOST_TEST(fused_calls() > fused_before, ast::report());
  }
}

BOOST_AUTO_TEST_SUITE_END()
