// OpenMP and oneTBB, built with -O3 -march=native. Square roots and divisions are exact, as Asterism's are.
#include "programs.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <array>
#include <cmath>
#include <memory>

namespace benchmark {
namespace {

using std::size_t;
using Range = tbb::blocked_range<size_t>;

struct Columns {
  explicit Columns(const std::vector<float>& particles) {
    for (size_t at = 0; at < particles.size(); ++at) of[at % 4].push_back(particles[at]);
  }

  std::array<std::vector<float>, 4> of;
};

// The sources lie by coordinate, and the loop over them is vectorised.
template <Pairs::Sum Sum>
void sum_pairs(const std::vector<float>& targets, const Columns& sources, float* out) {
  const float* const x = sources.of[0].data();
  const float* const y = sources.of[1].data();
  const float* const z = sources.of[2].data();
  const float* const weight = sources.of[3].data();
  const size_t count = sources.of[0].size();
#pragma omp parallel for schedule(dynamic, 64)
  for (size_t i = 0; i < targets.size() / 4; ++i) {
    const std::array own{targets[4 * i], targets[4 * i + 1], targets[4 * i + 2]};
    float a = 0;
    float b = 0;
    float c = 0;
#pragma omp simd reduction(+ : a, b, c)
    for (size_t j = 0; j < count; ++j) {
      const float dx = x[j] - own[0];
      const float dy = y[j] - own[1];
      const float dz = z[j] - own[2];
      const float inverse = 1 / std::sqrt(softening + dx * dx + dy * dy + dz * dz);
      if constexpr (Sum == Pairs::Sum::Potential) {
        a += weight[j] * inverse;
      } else {
        const float strength = weight[j] * inverse * inverse * inverse;
        a += strength * dx;
        b += strength * dy;
        c += strength * dz;
      }
    }
    if constexpr (Sum == Pairs::Sum::Potential) out[i] = a;
    else std::ranges::copy(std::array{a, b, c}, out + 3 * i);
  }
}

// Sums row(first) to row(last - 1). Other threads may steal rows if the job is nested.
double over_rows(bool nested, size_t first, size_t last, const auto& row) {
  const auto some = [&](const Range& rows, double total) {
    for (size_t index = rows.begin(); index < rows.end(); ++index) total += row(index);
    return total;
  };
  const Range all(first, last, 1 + 65536 / last);
  return nested ? tbb::parallel_reduce(all, 0.0, some, std::plus<>{}) : some(all, 0);
}

double heat(size_t side, bool nested) {
  const auto memory = std::make_unique_for_overwrite<float[]>(2 * side * side);
  float* grid = memory.get();
  float* next = grid + side * side;
  over_rows(nested, 0, side, [=](size_t row) {
    for (size_t col = 0; col < side; ++col)
      next[row * side + col] = grid[row * side + col] = static_cast<float>(static_cast<int>((row + 3 * col) & 15));
    return 0;
  });
  for (int step = 0; step < heat_steps; ++step, std::swap(grid, next)) {
    over_rows(nested, 1, side - 1, [=](size_t row) {
#pragma omp simd
      for (size_t at = row * side + 1; at < (row + 1) * side - 1; ++at)
        next[at] = 0.5f * grid[at] + 0.125f * (grid[at - side] + grid[at - 1] + grid[at + 1] + grid[at + side]);
      return 0;
    });
  }
  return over_rows(nested, 0, side, [=](size_t row) {
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t at = row * side; at < (row + 1) * side; ++at) total += grid[at] * grid[at];
    return total;
  });
}

double escape(size_t side, bool nested) {
  const float pixel = 3 / static_cast<float>(side);
  return over_rows(nested, 0, side, [=](size_t row) {
    const float cy = static_cast<float>(row) * pixel - 1.5f;
    int total = 0;
    for (size_t col = 0; col < side; ++col) {
      const float cx = static_cast<float>(col) * pixel - 2;
      int steps = 0;
      for (float x = 0, y = 0; steps < most_escape_steps && x * x + y * y < 4; ++steps)
        std::tie(x, y) = std::pair(x * x - y * y + cx, 2 * x * y + cy);
      total += steps;
    }
    return total;
  });
}

Contender filling(std::string name, size_t size, const std::function<void(float*)>& call) {
  const auto out = std::make_shared<std::vector<float>>(size);
  return {std::move(name), [=] { call(out->data()); }, [] {}, [=](const Check& check) { return check(*out); }};
}

} // namespace

std::vector<Contender> openmp_pairs(const Pairs& pairs) {
  const bool is_force = pairs.sum == Pairs::Sum::Force;
  const auto sum = is_force ? sum_pairs<Pairs::Sum::Force> : sum_pairs<Pairs::Sum::Potential>;
  return {filling("OpenMP", pairs.targets.size() / 4 * (is_force ? 3 : 1),
                  [&pairs, sum, sources = Columns(pairs.sources)](float* out) { sum(pairs.targets, sources, out); })};
}

std::vector<Contender> tbb_farms(const std::vector<FarmJob>& jobs) {
  const auto farm = [&](std::string name, bool nested) {
    return filling(std::move(name), jobs.size(), [&jobs, nested](float* out) {
      tbb::parallel_for(
          Range(0, jobs.size(), 1),
          [&](const Range& one) {
            const FarmJob& job = jobs[one.begin()];
            out[one.begin()] = static_cast<float>((job.is_heat ? heat : escape)(job.side, nested));
          },
          tbb::simple_partitioner());
    });
  };
  return {farm("oneTBB", false), farm("oneTBB nested", true)};
}

} // namespace benchmark
