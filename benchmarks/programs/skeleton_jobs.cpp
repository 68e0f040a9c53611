#include "programs.hpp"

#include <asterism/asterism.hpp>

namespace ast = asterism;

namespace benchmark {
namespace {

ASTERISM_FUNCTION(float, pattern, (ast::Index2D at), { return (float)(int)((at.row + 3 * at.col) & 15); });
ASTERISM_FUNCTION(float, conduct, (ast::Region2D<float> r),
                  { return 0.5f * r(0, 0) + 0.125f * (r(-1, 0) + r(0, -1) + r(0, 1) + r(1, 0)); });

ASTERISM_FUNCTION(int, escape, (ast::Index2D at, float pixel, int limit), {
  const float cx = (float)at.col * pixel - 2;
  const float cy = (float)at.row * pixel - 1.5f;
  int steps = 0;
  for (float x = 0, y = 0; steps < limit && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  return steps;
});

} // namespace

float run_with_skeletons(const FarmJob& job) {
  const auto cells = ast::indices(job.side, job.side);
  if (!job.is_heat)
    return static_cast<float>(
        ast::MapReduce(escape, std::plus<>{})(cells, 3 / static_cast<float>(job.side), most_escape_steps));
  ast::Matrix<float> grid(job.side, job.side);
  ast::Matrix<float> next(job.side, job.side);
  ast::Map(pattern)(grid, cells);
  ast::Map(pattern)(next, cells);
  for (int step = 0; step < heat_steps; ++step) {
    ast::MapOverlap(conduct).radius(1, 1).edge(ast::Edge::None)(next, grid);
    swap(grid, next);
  }
  return ast::MapReduce(std::multiplies<>{}, std::plus<>{})(grid, grid);
}

} // namespace benchmark
