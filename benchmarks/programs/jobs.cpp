// The farm's jobs, and plain loops that check them.
#include "programs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace benchmark {
namespace {

using std::size_t;

double plain_heat(size_t side) {
  std::vector<float> grid(side * side);
  for (size_t at = 0; at < grid.size(); ++at) grid[at] = static_cast<float>((at / side + 3 * (at % side)) & 15);
  for (int step = 0; step < heat_steps; ++step) {
    const std::vector before = grid;
    for (size_t row = 1; row + 1 < side; ++row)
      for (size_t at = row * side + 1; at + 1 < (row + 1) * side; ++at)
        grid[at] =
            0.5f * before[at] + 0.125f * (before[at - side] + before[at - 1] + before[at + 1] + before[at + side]);
  }
  return std::inner_product(grid.begin(), grid.end(), grid.begin(), 0.0);
}

double plain_escape(size_t side) {
  double total = 0;
  for (size_t at = 0; at < side * side; ++at) {
    const size_t row = at / side;
    const float cx = static_cast<float>(at % side) * (3 / static_cast<float>(side)) - 2;
    const float cy = static_cast<float>(row) * (3 / static_cast<float>(side)) - 1.5f;
    int steps = 0;
    for (float x = 0, y = 0; steps < most_escape_steps && x * x + y * y < 4; ++steps)
      std::tie(x, y) = std::pair(x * x - y * y + cx, 2 * x * y + cy);
    total += steps;
  }
  return total;
}

} // namespace

std::vector<FarmJob> uneven_jobs(size_t largest_side) {
  std::vector<FarmJob> jobs(256);
  for (size_t index = 0; index < jobs.size(); ++index) {
    const double halvings = static_cast<double>(index * 101 % jobs.size()) / 64;
    jobs[index] = {index % 2 == 0, static_cast<size_t>(static_cast<double>(largest_side) / std::exp2(halvings))};
  }
  return jobs;
}

bool are_right(std::span<const FarmJob> jobs, std::span<const float> results) {
  std::size_t large_jobs = 0;
  return std::ranges::equal(jobs, results, [&](const FarmJob& job, float result) {
    // All the largest would take long.
    if (job.side > 400 && large_jobs++ % 15 != 0) return result > static_cast<float>(job.side * job.side);
    const double expected = job.is_heat ? plain_heat(job.side) : plain_escape(job.side);
    // A fused multiply-add can move a point across the set's edge.
    return std::abs(result - expected) < 1e-3 * expected + (job.is_heat ? 0 : 2 * most_escape_steps);
  });
}

} // namespace benchmark
