// usage: test-little-room joins | rests | sliced. For 4 ranks with 2.5 GB of address space each, which is enough for a
// quarter of the large matrix but not for the rows that the last rank takes on. That matrix is first used after the
// rows have moved, or rests while they move, or rests but for its first row. Small temporaries still fit then, and must
// not send the rows back.
#include <asterism/block.hpp>
#include <asterism/cluster.hpp>
#include <asterism/map.hpp>
#include <asterism/matrix.hpp>
#include <asterism/report.hpp>

#include <cstdio>
#include <thread>

namespace ast = asterism;

namespace {

using std::size_t;

constexpr size_t rows = 96;
constexpr int steps = 80;

void step(ast::Matrix<int>& small) {
  const auto slow_at_the_top = [](ast::Index2D at, int value) {
    if (at.row < rows / 4) std::this_thread::sleep_for(std::chrono::microseconds(500));
    return value + 1;
  };
  ast::Matrix<int> next(rows, 1);
  ast::Map(slow_at_the_top).name("step")(next, ast::indices(rows, 1), small);
  small = std::move(next);
}

size_t rows_of_a_step(ast::Matrix<int>& small) {
  const size_t before = ast::report().at("step").cpu.elements;
  step(small);
  return ast::report().at("step").cpu.elements - before;
}

// Only a page of each row is touched.
bool copies_into(ast::Matrix<int>& large, const ast::Matrix<int>& small, int expected) {
  const auto column = ast::block(large, {0, 0}, {rows, 1});
  ast::Map([](int value) { return value; })(column, small);
  ast::Matrix<int> back(rows, 1);
  ast::Map([](int value) { return value; })(back, column);
  return back.to_vector() == std::vector(rows, expected);
}

void copy_first_row(ast::Matrix<int>& large, ast::Matrix<int>& small) {
  ast::Map([](int value) { return value; })(ast::block(large, {0, 0}, {1, 1}), ast::block(small, {0, 0}, {1, 1}));
}

} // namespace

int main(int argc, char** argv) {
  const std::string_view use = argc == 2 ? argv[1] : "joins";
  const bool rests = use != "joins";
  ast::Matrix<int> small(rows, 1);
  ast::Matrix<int> large(rows, 10'000'000);
  if (rests && !copies_into(large, small, 0)) return 1;
  for (int done = 1; done < steps; ++done) {
    step(small);
    if (use == "sliced" && done % 16 == 0) copy_first_row(large, small);
  }
  const size_t own = rows_of_a_step(small);
  std::printf("rank %zu computes %zu rows\n", ast::cluster::rank(), own);
  const bool is_last = ast::cluster::rank() + 1 == ast::cluster::size();
  if (is_last && own <= (rests ? rows / 4 : 2 * rows / 3)) return 1;
  return copies_into(large, small, steps) ? 0 : 1;
}
