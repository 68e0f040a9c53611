// Whole programs, each as Asterism's user would write it and as its peers' would.
#pragma once

#include "../timing.hpp"

namespace benchmark {

// Sums over all pairs of a target and a source. Both are x, y, z and a mass or charge, in turn.
struct Pairs {
  enum class Sum {
    Force,     // three floats for each target
    Potential, // one
  };

  Sum sum;
  std::vector<float> targets, sources;
};

inline constexpr float softening = 0.01f;

Contender asterism_pairs(const Pairs& pairs);
std::vector<Contender> openmp_pairs(const Pairs& pairs);
std::vector<Contender> cuda_pairs(const Pairs& pairs);

// y = |2 (x + 1)| - 3, as four maps.
Contender asterism_fused_maps(std::span<const float> x);
Contender thrust_maps(std::span<const float> x);

struct SolverFigures {
  double submitting_ms, step_ms;
  std::size_t bytes_to_host, bytes_to_devices;
};

// Of conjugate gradient steps on a grid of that side. Throws if they do not bring the residual down.
SolverFigures time_solver_steps(std::size_t side, int steps);

// Each job gives one number. A heat job makes a grid, takes some stencil steps and sums the squares. An escape job sums
// the iterations over the Mandelbrot set.
struct FarmJob {
  bool is_heat;
  std::size_t side;
};

inline constexpr int heat_steps = 20;
inline constexpr int most_escape_steps = 32;

// Their sides are spread evenly on a log scale, over a factor of 16, in a fixed, shuffled order.
std::vector<FarmJob> uneven_jobs(std::size_t largest_side);
bool are_right(std::span<const FarmJob> jobs, std::span<const float> results);

float run_with_skeletons(const FarmJob& job);
std::vector<Contender> tbb_farms(const std::vector<FarmJob>& jobs);

} // namespace benchmark
