// usage: test-checkpoints save FILE | run FILE | check FILE | copy FILE OTHER | large. For checkpoints.sh and
// killed_rank.sh.
#include <asterism/call.hpp>
#include <asterism/cluster.hpp>
#include <asterism/error.hpp>
#include <asterism/files.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/matrix.hpp>
#include <asterism/report.hpp>
#include <asterism/sort.hpp>

#include <unistd.h>

#include <cstdio>
#include <fstream>

namespace ast = asterism;

namespace {

using std::size_t;

constexpr size_t rows = 1001;
constexpr size_t cols = 517;

// After each step every cell is one more than before, unless a row has been lost or is from another step.
ASTERISM_FUNCTION(int, first_value, (ast::Index2D at), { return (int)(7 * at.row + at.col); });
ASTERISM_FUNCTION(int, next_value, (ast::Region2D<int> r),
                  { return (r(-1, 0) == r(0, 0) ? r(0, 0) : r(-1, 0) + 7) + 1; });
ASTERISM_FUNCTION(int, steps_taken, (int value, ast::Index2D at), { return value - first_value(at); });

void advance(ast::Matrix<int>& grid) {
  ast::MapOverlap(next_value).radius(1, 0).edge(ast::Edge::Duplicate)(grid, grid);
}

ast::Matrix<int> first_grid(size_t row_count, size_t col_count) {
  ast::Matrix<int> grid(row_count, col_count);
  ast::Map(first_value)(grid, ast::indices(row_count, col_count));
  return grid;
}

int step_of(const ast::Matrix<int>& grid) {
  const auto cells = ast::indices(grid.extent(0), grid.extent(1));
  const int least = ast::MapReduce(steps_taken, ast::minimum)(grid, cells);
  if (ast::MapReduce(steps_taken, ast::maximum)(grid, cells) != least)
    throw std::runtime_error("the grid is not whole");
  return least;
}

// Until it is killed. Each rank says who it is once there is a checkpoint.
void run(const char* path) {
  ast::Matrix<int> grid = first_grid(rows, cols);
  for (int step = 1;; ++step) {
    advance(grid);
    ast::save_npy(path, grid);
    if (step == 3) std::ofstream("process-" + std::to_string(ast::cluster::rank())) << getpid() << '\n';
  }
}

// The file's rows must come straight from the disk and go straight to it, unless it is a pipe.
void copy(const char* from, const char* to) {
  ast::save_npy(to, ast::load_npy<ast::Matrix<int>>(from));
  std::printf("rank %zu has sent %zu kB\n", ast::cluster::rank(), ast::report().bytes_to_ranks / 100000 * 100);
}

void check(const char* path) {
  auto grid = ast::load_npy<ast::Matrix<int>>(path);
  advance(grid);
  std::printf("%zu x %zu, whole at step %d\n", grid.extent(0), grid.extent(1), step_of(grid) - 1);
}

// They take 4 GB in all. A view of each on every rank then goes past the limit on address space.
void use_large_containers() {
  std::vector<ast::Matrix<int>> grids;
  for (int count = 0; count < 62; ++count) grids.emplace_back(4096, 4096, count < 24 ? 1 : 0);
  // Rank 0 could not keep the addresses of all these slices.
  for (const ast::Matrix<int>& each : std::span(grids).first(24))
    for (size_t row = 0; row < 4096; row += 1024)
      static_cast<void>(ast::cluster::gather(ast::slice(each, 3072 - row, 1024)));
  // Every rank writes all of it, just as it would drop what the view has brought.
  static_cast<void>(grids[0].read());
  ast::Call([](ast::Buffer<int> all) { std::fill_n(all.data, 4096 * 4096, 2); })(ast::writes(grids[0]));
  ast::Matrix<int> grid = first_grid(4096, 4096);
  advance(grid);
  const int step = step_of(grid);
  ast::sort(grid);
  std::printf("whole at step %d, and ends with %d\n", step, ast::Reduce(ast::minimum)(ast::slice(grid, 4095, 1)));
  static_cast<void>(std::fflush(stdout));
  for (const ast::Matrix<int>& each : grids) static_cast<void>(each.read());
}

} // namespace

int main(int argc, char** argv) try {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "save" && argc == 3) ast::save_npy(argv[2], first_grid(rows, cols));
  else if (mode == "run" && argc == 3) run(argv[2]);
  else if (mode == "check" && argc == 3) check(argv[2]);
  else if (mode == "copy" && argc == 4) copy(argv[2], argv[3]);
  else if (mode == "large") use_large_containers();
  else return 2;
} catch (const std::exception& error) {
  std::printf("rank %zu has caught: %s\n", ast::cluster::rank(), error.what());
}
