#include "tools/calibration/measure.hpp"

#include "tools/calibration/kernels.hpp"
#include "tools/calibration/progress_bar.hpp"

#include <asterism/error.hpp>
#include <asterism/wait.hpp>

#include <algorithm>
#include <iostream>

namespace asterism::tools {
namespace {

using detail::Observation;

constexpr std::array sizes{1U << 9, 1U << 12, 1U << 15, 1U << 18, 1U << 21, 1U << 24};
constexpr std::size_t size_of_transfers = 1 << 22;
constexpr std::size_t repeats = 3;
// A kernel goes on to the next size until it takes this long.
constexpr Seconds long_enough{5e-3};

// Each list in turn, so that a deadline leaves none out.
std::vector<Kernel> all_kernels() {
  const std::array lists{float_kernels(), access_kernels(), double_kernels()};
  std::vector<Kernel> all;
  for (std::size_t index = 0; index < std::ranges::max(lists, {}, &std::vector<Kernel>::size).size(); ++index)
    for (const std::vector<Kernel>& list : lists)
      if (index < list.size()) all.push_back(list[index]);
  return all;
}

Seconds time_of(const Kernel::Run& run) {
  const Clock::time_point start = Clock::now();
  run();
  wait();
  return Clock::now() - start;
}

// A run may be several calls. Returns the time of the quickest.
Seconds observe(const Kernel::Run& run, detail::ObservationLog& log, std::vector<Observation>& observations) {
  // Making the inputs took calls too.
  wait();
  detail::forget_history();
  time_of(run);
  static_cast<void>(log.take());
  Seconds quickest = Seconds::max();
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) quickest = std::min(quickest, time_of(run));
  std::vector<Observation> seen = log.take();
  std::ranges::sort(seen, {},
                    [](const Observation& one) { return std::pair(one.sample.elements, one.sample.seconds); });
  for (auto first = seen.begin(); first != seen.end();) {
    const auto last = std::find_if(
        first, seen.end(), [&](const Observation& one) { return one.sample.elements != first->sample.elements; });
    observations.push_back(first[(last - first - 1) / 2]);
    first = last;
  }
  return quickest;
}

// With the memory that it needs on the device, and on the host for its result.
double first_transfer_speed(const Kernel& stream) {
  std::array<double, repeats> speeds{};
  std::vector<std::unique_ptr<Inputs>> kept;
  for (double& speed : speeds) {
    Inputs& inputs = *kept.emplace_back(std::make_unique<Inputs>(size_of_transfers));
    inputs.floats.out = Matrix<float>(inputs.floats.x.rows(), inputs.floats.x.cols());
    const Kernel::Run run = stream.prepare(inputs, 0);
    const Seconds with_transfers = time_of([&] {
      run();
      static_cast<void>(inputs.floats.out.read());
    });
    speed = 3 * size_of_transfers * sizeof(float) / std::max(with_transfers - time_of(run), with_transfers / 4).count();
  }
  std::ranges::sort(speeds);
  return speeds[repeats / 2];
}

} // namespace

Measurements measure(const detail::Team& team, Deadline deadline) {
  const Clock::time_point start = Clock::now();
  ProgressBar bar(detail::name_of(team.kind));
  const detail::Training training(team);
  const std::vector<Kernel> kernels = all_kernels();
  Measurements measured{.observations = {}, .kernels = kernels.size()};
  std::array<std::optional<Inputs>, sizes.size()> inputs;
  for (std::size_t index = 0; index < kernels.size() && Clock::now() < deadline; ++index) try {
      const Kernel& kernel = kernels[index];
      bar.show(std::max(static_cast<double>(index) / static_cast<double>(kernels.size()),
                        (Clock::now() - start) / (deadline - start)),
               kernel.name);
      for (const int setting : kernel.settings)
        for (std::size_t size = 0; size < sizes.size() && Clock::now() < deadline; ++size) {
          Inputs& of_size = inputs[size] ? *inputs[size] : inputs[size].emplace(sizes[size]);
          if (observe(kernel.prepare(of_size, setting), *training.log, measured.observations) > long_enough) break;
        }
      if (index == 0 && team.kind != Device::Cpu) measured.first_transfer_speed = first_transfer_speed(kernel);
      ++measured.kernels_run;
    } catch (const Error& error) {
      // A device may have no double precision, or little memory.
      std::cerr << "\nLeaving out " << kernels[index].name << ": " << error.what() << '\n';
    }
  bar.show(1, "");
  detail::forget_history();
  return measured;
}

} // namespace asterism::tools
