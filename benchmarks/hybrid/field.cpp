#include "field.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace benchmark {
namespace {

constexpr double warm_up_seconds = 0.08;
constexpr double longest_warm_up = 1.5;
constexpr int warm_up_samples = 24;
constexpr double turn_seconds = 0.015;
// Until the last one's workers have paused.
constexpr std::chrono::milliseconds between_turns{25};

std::vector<double> take_turn(Process& process, const Timing& timing, double seconds, int fewest) {
  std::ostringstream command;
  command << "time " << timing.from_host << ' ' << timing.calls_a_sample << ' ' << seconds << ' ' << fewest;
  return process.ask(command.str());
}

// Returns the last sample's time.
double warm_up(Process& process, const Timing& timing) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(longest_warm_up);
  std::vector<double> numbers = take_turn(process, timing, warm_up_seconds, 1);
  for (auto samples = numbers.size() - 1; samples < warm_up_samples && std::chrono::steady_clock::now() < deadline;
       ++samples)
    numbers = take_turn(process, timing, 0, 1);
  return numbers.back();
}

} // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

Process::Process(const std::filesystem::path& program, const Configuration& configuration) : name(configuration.name) {
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
  std::vector<std::string> words{"env", "STARPU_CALIBRATE=2"};
  words.insert(words.end(), configuration.variables.begin(), configuration.variables.end());
  words.push_back(program);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  const int status = posix_spawnp(&id_, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(in[0]);
  close(out[1]);
  if (status != 0) throw std::runtime_error("could not start " + program.string());
  commands_ = fdopen(in[1], "w");
  answers_ = fdopen(out[0], "r");
}

Process::~Process() {
  std::fclose(commands_);
  waitpid(id_, nullptr, 0);
  std::fclose(answers_);
}

void Process::send(const std::string& command) {
  std::fprintf(commands_, "%s\n", command.c_str());
  std::fflush(commands_);
}

std::vector<double> Process::receive() {
  std::stringstream line;
  for (int letter = std::fgetc(answers_); letter != '\n'; letter = std::fgetc(answers_)) {
    if (letter == EOF) throw std::runtime_error(name + " has ended");
    line.put(static_cast<char>(letter));
  }
  return {std::istream_iterator<double>(line), std::istream_iterator<double>()};
}

std::vector<double> Process::ask(const std::string& command) {
  send(command);
  return receive();
}

// The first starts alone, since it may have to measure the buses.
Field::Field(const std::vector<Configuration>& configurations) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("asterism-hybrid-contender");
  for (const Configuration& configuration : configurations) {
    processes.emplace_back(program, configuration);
    if (processes.size() == 1) processes.back().ask("wait");
  }
  tell("wait");
}

void Field::tell(const std::string& command) {
  for (Process& process : processes) process.send(command);
  for (Process& process : processes) process.receive();
}

std::vector<Result> Field::time(const Timing& timing) {
  std::vector<std::vector<double>> samples(processes.size());
  std::vector<std::vector<double>> shares(processes.size());
  std::vector<double> latest(processes.size());
  for (int round = timing.warms_up ? -1 : 0; round < timing.rounds; ++round) {
    std::size_t next = 0;
    for (Process& process : processes) {
      const std::size_t index = next++;
      // One sample says enough of a contender that is far behind.
      if (round > 0 && latest[index] > std::max(0.1, 5 * std::ranges::min(latest))) continue;
      std::this_thread::sleep_for(between_turns);
      if (round < 0) {
        latest[index] = warm_up(process, timing);
        continue;
      }
      // A first call wakes the workers.
      const int skipped = timing.warms_up && latest[index] < turn_seconds ? 1 : 0;
      const std::vector<double> numbers = take_turn(process, timing, timing.warms_up ? turn_seconds : 0, 1 + skipped);
      shares[index].push_back(numbers[0]);
      samples[index].insert(samples[index].end(), numbers.begin() + 1 + skipped, numbers.end());
    }
  }
  std::vector<Result> results(processes.size());
  for (std::size_t index = 0; index < results.size(); ++index)
    results[index] = {median(samples[index]), median(shares[index])};
  return results;
}

void Field::check() {
  for (Process& process : processes) process.send("check");
  for (Process& process : processes)
    if (process.receive() != std::vector{1.0}) throw std::runtime_error(process.name + " gave a wrong result");
}

} // namespace benchmark
