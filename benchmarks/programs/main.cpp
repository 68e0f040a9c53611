// Times whole programs beside their peers, with the workers that the environment has switched on.
#include "programs.hpp"

#include <asterism/device.hpp>
#include <asterism/farm.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <random>

namespace benchmark {
namespace {

using asterism::Device;
using std::size_t;

bool has_cpus() { return asterism::worker_count(Device::Cpu) > 0; }
bool has_cuda() { return asterism::worker_count(Device::Cuda) > 0; }

std::vector<float> random_numbers(size_t count) {
  std::mt19937 engine(1);
  std::vector<float> numbers(count);
  std::ranges::generate(numbers, [&] { return std::uniform_real_distribution<float>()(engine); });
  return numbers;
}

bool sums_are_right(const Pairs& pairs, std::span<const float> result) {
  const bool is_force = pairs.sum == Pairs::Sum::Force;
  const size_t targets = pairs.targets.size() / 4;
  for (size_t sample = 0; sample <= 100; ++sample) {
    const size_t i = sample * (targets - 1) / 100;
    double sum = 0;
    for (size_t j = 0; j < pairs.sources.size(); j += 4) {
      const auto along = [&](size_t axis) -> double { return pairs.sources[j + axis] - pairs.targets[4 * i + axis]; };
      const double distance = std::sqrt(softening + along(0) * along(0) + along(1) * along(1) + along(2) * along(2));
      sum += pairs.sources[j + 3] * (is_force ? along(sample % 3) / std::pow(distance, 3) : 1 / distance);
    }
    if (!(std::abs(result[is_force ? 3 * i + sample % 3 : i] - sum) < 1e-5 * static_cast<double>(pairs.sources.size())))
      return false;
  }
  return true;
}

void time_pairs(const char* name, const Pairs& pairs) {
  std::vector<Contender> contenders = has_cpus() && !has_cuda() ? openmp_pairs(pairs) : std::vector<Contender>();
#ifdef BENCHMARK_HAS_CUDA
  if (has_cuda()) contenders = cuda_pairs(pairs);
#endif
  contenders.push_back(asterism_pairs(pairs));
  compare(
      name, contenders, has_cpus() && !has_cuda() ? Method{1, 2, 1} : Method{10, 5, 3},
      [&](std::span<const float> result) { return sums_are_right(pairs, result); }, has_cuda() ? 1.10 : 1.05);
}

// A square of points across the middle of the atoms.
std::vector<float> grid_points(size_t side) {
  std::vector<float> points;
  const auto place = [&](size_t index) { return static_cast<float>(index) / static_cast<float>(side); };
  for (size_t at = 0; at < side * side; ++at)
    points.insert(points.end(), {place(at % side), place(at / side), 0.5f, 0});
  return points;
}

void time_fusion(size_t size) {
  const std::vector<float> x = random_numbers(size);
  std::vector<Contender> contenders;
#ifdef BENCHMARK_HAS_CUDA
  if (has_cuda()) contenders.push_back(thrust_maps(x));
#endif
  contenders.push_back(asterism_fused_maps(x));
  const auto is_right = [&](std::span<const float> y) {
    return std::ranges::equal(x, y, {}, [](float value) { return 2 * (value + 1) - 3; });
  };
  compare("fusion", contenders, {10}, is_right, 1 / 2.5);
}

void time_solver(size_t side) {
  const SolverFigures figures = time_solver_steps(side, 100);
  std::printf("solver   a step on %zu x %zu takes %.3f ms, and %.3f ms to submit. 100 steps move %zu bytes to the host "
              "and %zu to devices\n",
              side, side, figures.step_ms, figures.submitting_ms, figures.bytes_to_host, figures.bytes_to_devices);
}

void time_farm(size_t largest_side) {
  const std::vector<FarmJob> jobs = uneven_jobs(largest_side);
  std::vector<float> results;
  std::vector<Contender> contenders = has_cpus() && !has_cuda() ? tbb_farms(jobs) : std::vector<Contender>();
  contenders.push_back({"Asterism", [&] { results = asterism::Farm(run_with_skeletons)(jobs); }, [] {},
                        [&](const Check& check) { return check(results); }});
  compare("farm", contenders, {1, 3, 3}, [&](std::span<const float> got) { return are_right(jobs, got); }, 1.10);
}

void run(std::span<const std::string> words) {
  const std::vector<std::string> known{"small", "nbody", "coulomb", "fusion", "solver", "farm"};
  const auto is_named = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
  if (!std::ranges::all_of(words, [&](const std::string& word) { return std::ranges::count(known, word) > 0; }))
    throw std::runtime_error("usage: asterism-program-benchmark [small] [nbody | coulomb | fusion | solver | farm]...");
  const bool wants_all = std::ranges::none_of(known.begin() + 1, known.end(), is_named);
  const auto wants = [&](const std::string& part) { return wants_all || is_named(part); };
  // Small sizes only check the results.
  const size_t shrink = is_named("small") ? 16 : 1;
  std::cout << "== programs on " << asterism::worker_count(Device::Cpu) << " CPU, "
            << asterism::worker_count(Device::Cuda) << " CUDA and " << asterism::worker_count(Device::OpenCl)
            << " OpenCL workers\n";
  const std::vector<float> bodies = random_numbers(4UL * 65536 / shrink);
  if (wants("nbody")) time_pairs("nbody", {Pairs::Sum::Force, bodies, bodies});
  if (wants("coulomb"))
    time_pairs("coulomb", {Pairs::Sum::Potential, grid_points(512 / shrink), random_numbers(4UL * 16384 / shrink)});
  if (wants("fusion")) time_fusion((size_t{1} << 28) / shrink / shrink / shrink);
  if (wants("solver")) time_solver(4096 / shrink);
  if (wants("farm")) time_farm(1024 / shrink);
}

} // namespace
} // namespace benchmark

int main(int argc, char** argv) {
  try {
    benchmark::run(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "asterism-program-benchmark: " << error.what() << '\n';
    return 1;
  }
}
