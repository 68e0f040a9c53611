// usage: asterism-first-call-benchmark [HALVINGS [seen | PROGRAM...]]
// Times calls that have no history, on the CPUs and one kind of device. Run `asterism calibrate` first.
#include "programs.hpp"
#include "src/memory/page_pool.hpp"
#include "src/memory/slab_pool.hpp"
#include "src/record/training.hpp"
#include "src/running.hpp"
#include "src/runtime/idle.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <thread>

namespace {

using namespace benchmark;
using ast::Device;

constexpr std::array device_percents{0, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 100};
constexpr int rounds_of_the_search = 3;
constexpr int rounds = 9;

struct Contender {
  Split split;
  bool uses_platform_model = true;
};

Device device() { return ast::worker_count(Device::Cuda) > 0 ? Device::Cuda : Device::OpenCl; }

Contender fixed(int percent) {
  ast::Split split{.cpu = 100.0 - percent};
  (device() == Device::Cuda ? split.cuda : split.opencl) = percent;
  return {split};
}

// As a program does. Otherwise a contender would gain from what the one before it has freed.
void start_with_new_memory() {
  const ast::detail::Awake awake;
  ast::wait();
  // The workers free containers in the background.
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  ast::detail::free_spare_pages();
  ast::detail::free_spare_slabs();
}

class Trials {
public:
  // The first runs build and load the kernels.
  Trials(const Program& program, int halvings)
      : program_(&program), halvings_(halvings), expected_(program.prepare(halvings)({{}, true})) {
    static_cast<void>(medians({fixed(100), fixed(50), {}, {{}, false}}, 1));
  }

  // In milliseconds. The contenders take turns, in an order that changes, since each leaves the machine in its own
  // state.
  [[nodiscard]] std::vector<double> medians(const std::vector<Contender>& contenders, int count) const {
    std::vector<std::vector<double>> times(contenders.size());
    std::vector<std::size_t> order(contenders.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::minstd_rand random(1);
    for (int round = 0; round < count; ++round) {
      std::ranges::shuffle(order, random);
      for (const std::size_t index : order) times[index].push_back(time(contenders[index]));
    }
    std::vector<double> middles;
    for (std::vector<double>& all : times) {
      std::ranges::sort(all);
      middles.push_back(all[all.size() / 2]);
    }
    return middles;
  }

private:
  [[nodiscard]] double time(const Contender& contender) const {
    start_with_new_memory();
    const Run run = program_->prepare(halvings_);
    ast::wait();
    ast::detail::forget_history();
    ast::detail::use_platform_model(contender.uses_platform_model);
    const auto start = std::chrono::steady_clock::now();
    const double result = run({contender.split});
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    if (!(std::abs(result - expected_) <= 0.01 * std::abs(expected_)))
      throw std::runtime_error(program_->name + " gave " + std::to_string(result) + ", not " +
                               std::to_string(expected_));
    return taken.count();
  }

  const Program* program_;
  int halvings_;
  double expected_;
};

struct Totals {
  double predicted = 0, on_cpus = 0, on_device = 0;
};

Totals totals() {
  Totals sum;
  for (const ast::SkeletonReport& skeleton : ast::report().skeletons) {
    sum.predicted += static_cast<double>(skeleton.predicted_calls);
    sum.on_cpus += static_cast<double>(skeleton.cpu.elements);
    sum.on_device += static_cast<double>(skeleton.on(device()).elements);
  }
  return sum;
}

// Prints its row. Gives the speeds of the first call, probing alone, the CPUs and the device, over the best split's.
std::array<double, 4> measure(const Program& program, int halvings) {
  const Trials trials(program, halvings);
  std::vector<Contender> splits(device_percents.size());
  std::ranges::transform(device_percents, splits.begin(), fixed);
  const std::vector<double> searched = trials.medians(splits, rounds_of_the_search);
  // The winner is timed anew, since the least of many noisy times is too low.
  const int winner = device_percents[static_cast<std::size_t>(std::ranges::min_element(searched) - searched.begin())];
  std::vector<Contender> contenders{{}, {{}, false}, fixed(0), fixed(100)};
  if (winner % 100 != 0) contenders.push_back(fixed(winner));
  const std::vector<double> times = trials.medians(contenders, rounds);
  const auto best = std::min_element(times.begin() + 2, times.end());

  const Totals before = totals();
  static_cast<void>(trials.medians({{}}, 1));
  const Totals after = totals();
  const double on_device = after.on_device - before.on_device;
  std::printf("| %s | %.3g | %d%% | %.0f%%%s |", program.name.c_str(), *best,
              std::array{0, 100, winner}[static_cast<std::size_t>(best - times.begin() - 2)],
              100 * on_device / (on_device + after.on_cpus - before.on_cpus),
              after.predicted > before.predicted ? "" : ", probed");
  std::array<double, 4> speeds{};
  for (std::size_t index = 0; index < speeds.size(); ++index) {
    speeds[index] = *best / times[index];
    std::printf(" %.0f%% |", 100 * speeds[index]);
  }
  std::printf("\n");
  static_cast<void>(std::fflush(stdout));
  return speeds;
}

std::vector<Program> programs_named(std::span<char*> names) {
  std::vector<Program> all = vector_programs();
  std::ranges::copy(grid_programs(), std::back_inserter(all));
  if (names.size() == 1 && names[0] == std::string_view("seen")) return all;
  if (names.empty()) return unseen_programs();
  std::ranges::copy(unseen_programs(), std::back_inserter(all));
  std::vector<Program> chosen;
  for (const std::string name : names) {
    const auto found = std::ranges::find(all, name, &Program::name);
    if (found == all.end()) throw std::runtime_error("there is no program named " + name);
    chosen.push_back(*found);
  }
  return chosen;
}

} // namespace

int main(int count, char** words) try {
  const int halvings = count > 1 ? std::clamp(std::stoi(words[1]), 0, 20) : 0;
  const std::vector<Program> programs = programs_named(std::span(words, words + count).subspan(count > 1 ? 2 : 1));
  for (const ast::detail::Team& team : ast::detail::running_machine().teams) {
    if (!team.calibration) throw std::runtime_error(team.why_no_calibration);
    std::printf("%zu x %s\n", team.workers.size(), team.hardware.c_str());
  }
  std::printf("\n| program | best split, ms | its device share | first call's | first call | probing alone | CPU only "
              "| device only |\n"
              "|---|--:|--:|--:|--:|--:|--:|--:|\n");
  std::array<double, 4> logarithms{};
  for (const Program& program : programs)
    std::ranges::transform(logarithms, measure(program, halvings), logarithms.begin(),
                           [](double sum, double speed) { return sum + std::log(speed); });
  std::printf("| geometric mean | | | |");
  for (const double sum : logarithms)
    std::printf(" %.1f%% |", 100 * std::exp(sum / static_cast<double>(programs.size())));
  std::printf("\n");
  ast::detail::forget_history();
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
