#include "tools/calibration/calibrate.hpp"

#include "perfmodels/model_folder.hpp"
#include "src/running.hpp"
#include "tools/calibration/fit.hpp"
#include "tools/calibration/measure.hpp"
#include "tools/models/accuracy.hpp"

#include <asterism/error.hpp>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace asterism::tools {
namespace {

using detail::Team;

// Fewer would leave the model mostly guesses.
constexpr std::size_t fewest_observations = 20;

// An OpenCL device spends most of its time on builds.
double time_needed_by(Device kind) { return kind == Device::OpenCl ? 4 : 1; }

// One of each model.
std::vector<const Team*> teams_for(const CalibrateOptions& options) {
  std::vector<const Team*> teams;
  for (const Team& team : detail::running_machine().teams)
    if (options.only.value_or(team.kind) == team.kind &&
        std::ranges::none_of(teams, [&](const Team* other) { return other->identity == team.identity; }))
      teams.push_back(&team);
  // What the quick ones leave of their time goes to the others.
  std::ranges::stable_sort(teams, {}, [](const Team* team) { return time_needed_by(team->kind); });
  return teams;
}

[[noreturn]] void refuse_folder() {
  throw Error("cannot write to " + detail::own_model_folder().string() + "; set STARPU_PERF_MODEL_DIR");
}

void learn(const Team& team, const Measurements& measured) {
  if (measured.observations.size() < fewest_observations)
    throw Error("the time was too short to learn anything about " + team.identity.device + "; raise --seconds");
  detail::StoredPlatform stored{team.identity, fit(measured.observations, team.width), measured.first_transfer_speed};
  for (const auto& [features, sample] : measured.observations)
    stored.checks.push_back({stored.model.seconds(features, sample.elements), sample.seconds});
  if (!stored.save(detail::own_model_folder())) refuse_folder();
  std::cout << team.identity.device << ": " << measured.kernels_run << " of " << measured.kernels << " kernels, "
            << describe_accuracy(stored.checks, "runs") << '\n'
            << std::flush;
}

// A program without CUDA codelets drives the same GPUs through OpenCL. One process cannot do both.
bool calibrate_through_opencl(double seconds) {
  std::vector<std::string> words{"env",       "STARPU_NCUDA=0", std::filesystem::read_symlink("/proc/self/exe"),
                                 "calibrate", "--only=opencl",  "--seconds=" + std::to_string(seconds)};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 0;
  return posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

} // namespace

void calibrate(const CalibrateOptions& options) {
  const Deadline end = Clock::now() + Seconds(options.seconds);
  if (options.only == Device::OpenCl && worker_count(Device::Cuda) > 0) {
    if (!calibrate_through_opencl(options.seconds)) throw Error("OpenCL has not been calibrated");
    return;
  }
  const std::vector<const Team*> teams = teams_for(options);
  if (teams.empty())
    throw Error(std::string("there is no ") + detail::name_of(options.only.value_or(Device::Cpu)) +
                " worker: " + detail::running_machine().workers[options.only.value_or(Device::Cpu)].why_none);
  // The runtime has made it, if it could.
  if (access(detail::own_model_folder().c_str(), W_OK) != 0) refuse_folder();
  const bool has_second_pass = !options.only && worker_count(Device::Cuda) > 0;
  double needed = has_second_pass ? time_needed_by(Device::OpenCl) : 0;
  for (const Team* team : teams) needed += time_needed_by(team->kind);

  for (const Team* team : teams) {
    if (has_second_pass && team->kind == Device::OpenCl) continue;
    const double part = time_needed_by(team->kind) / needed;
    needed -= time_needed_by(team->kind);
    learn(*team, measure(*team, Clock::now() + (end - Clock::now()) * part));
  }
  if (has_second_pass && !calibrate_through_opencl(std::max(Seconds(end - Clock::now()).count(), 1.0)))
    std::cout << "The GPUs have no model for OpenCL, which only programs that do not use CUDA need.\n";
}

} // namespace asterism::tools
