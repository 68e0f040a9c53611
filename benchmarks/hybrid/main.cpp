// Times all workers together, under each policy, against CPUs alone, the device alone and fixed splits.
#include "field.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>
#include <map>
#include <ranges>
#include <span>
#include <stdexcept>
#include <thread>

namespace benchmark {
namespace {

using Configurations = std::vector<Configuration>;

// Without a GPU, an OpenCL driver for CPUs stands in. That checks the results, but the times mean little.
class Benchmark {
public:
  Benchmark(int largest, std::vector<std::string> policies) : largest_(largest), policies_(std::move(policies)) {}

  void run(const std::string& part) {
    const std::map<std::string, void (Benchmark::*)()> others{
        {"pinned", &Benchmark::pinned}, {"cold", &Benchmark::cold},     {"small", &Benchmark::small},
        {"frames", &Benchmark::frames}, {"stream", &Benchmark::stream}, {"rest", &Benchmark::rest},
        {"farm", &Benchmark::farm}};
    if (others.contains(part)) (this->*others.at(part))();
    else sizes(part);
  }

private:
  [[nodiscard]] Configurations under_each_policy(const std::vector<std::string>& variables) const {
    Configurations all;
    for (const std::string& policy : policies_) {
      all.push_back({policy, variables});
      if (policy != "asterism") all.back().variables.push_back("STARPU_SCHED=" + policy);
    }
    return all;
  }

  [[nodiscard]] Configuration device_alone() const { return {"device", {all_workers_, "STARPU_NCPU=0"}}; }

  // The policies come first, then the device alone, then the CPUs alone.
  [[nodiscard]] Configurations against_each_alone() const {
    Configurations all = under_each_policy({all_workers_});
    all.push_back(device_alone());
    all.push_back({"CPUs", {"STARPU_NCUDA=0", "STARPU_NOPENCL=0"}});
    return all;
  }

  static std::string make(const std::string& name, int log2_size) {
    return "make " + name + " " + std::to_string(std::size_t{1} << log2_size);
  }

  static void print(const std::string& row, const Field& field, std::span<const Result> results, double limit) {
    std::printf("%-26s %-6s limit %9.4f", row.c_str(), results[0].seconds <= limit ? "met" : "MISSED", 1e3 * limit);
    for (auto process = field.processes.begin(); const Result& result : results)
      std::printf(" | %s %9.4f %3.0f%%", (process++)->name.c_str(), 1e3 * result.seconds, 100 * result.device_share);
    std::printf("\n");
    std::fflush(stdout);
  }

  void sizes(const std::string& name) {
    Field field(against_each_alone());
    std::vector<int> logs;
    for (int log = 16; log <= largest_; log += 2) logs.push_back(log);
    if (name == "nbody") logs = largest_ < 28 ? std::vector{10, 12} : std::vector{10, 12, 14, 17};
    for (const int log : logs) {
      field.tell(make(name, log));
      for (const bool from_host : {true, false}) {
        if (!from_host) field.tell("upload");
        const std::vector<Result> results = field.time({from_host});
        const double alone = std::min(results.back().seconds, results[results.size() - 2].seconds);
        print(name + " 2^" + std::to_string(log) + (from_host ? " host" : " device"), field, results,
              1.1 * alone + 20e-6);
      }
      field.check();
    }
  }

  // The last process takes each share for the device, and is left with the best.
  static void find_best_split(Field& field, int steps, int calls) {
    Process& fixed = field.processes.back();
    std::map<double, double> shares_by_time;
    for (int step = 0; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      fixed.ask("split " + std::to_string(share));
      const std::vector<double> numbers = fixed.ask("time 1 1 0 " + std::to_string(calls + 1));
      shares_by_time[median({numbers.begin() + 2, numbers.end()})] = share;
    }
    fixed.ask("split " + std::to_string(shares_by_time.begin()->second));
  }

  void pinned() {
    Configurations all = against_each_alone();
    all.push_back({"best split", {all_workers_}});
    Field field(all);
    for (const std::string name : {"dot", "saxpy"}) {
      field.tell(make(name, largest_));
      field.tell("pin");
      find_best_split(field, 20, 5);
      const std::vector<Result> results = field.time({.from_host = true, .rounds = 15});
      print(name + " pinned", field, results, results.back().seconds / 0.9);
      field.check();
    }
  }

  // Each sample needs new processes, which have learnt nothing.
  void cold() {
    constexpr int runs = 3;
    Configurations all = under_each_policy({all_workers_});
    all.push_back(device_alone());
    for (const int log : {largest_ - 4, largest_}) {
      std::vector<std::vector<Result>> by_run;
      for (int run = 1; run <= runs; ++run) {
        Field field(all);
        field.tell(make("heat", log));
        by_run.push_back(field.time({.from_host = true, .warms_up = false, .rounds = 1}));
        field.check();
        if (run < runs) continue;
        std::vector<Result> medians;
        for (std::size_t index = 0; index < all.size(); ++index) {
          std::ranges::sort(by_run, {}, [&](const auto& results) { return results[index].seconds; });
          medians.push_back(by_run[runs / 2][index]);
        }
        print("200 cold steps 2^" + std::to_string(log), field, medians, 1.5 * medians.back().seconds);
      }
    }
  }

  void small() {
    Field field(against_each_alone());
    field.tell(make("saxpy", std::min(largest_, 20)));
    field.tell("upload");
    print("chained calls", field, field.time({.calls_a_sample = 100}), 30e-6);
    field.check();
    field.tell("make saxpy 1000");
    print("1000 floats, read back", field, field.time({.from_host = true}), 5e-6);
    field.check();
  }

  // CPU workers and the OpenCL driver's threads get equal numbers of cores. Two are left for the threads that feed
  // them.
  void frames() {
    const std::string half = std::to_string(std::max(std::thread::hardware_concurrency() / 2, 2U) - 1);
    const std::vector<std::string> halves{"STARPU_NCUDA=0",          "STARPU_OPENCL_ONLY_ON_CPUS=1",
                                          "STARPU_NOPENCL=1",        "STARPU_NCPU=" + half,
                                          "STARPU_WORKERS_NOBIND=1", "POCL_MAX_PTHREAD_COUNT=" + half};
    Configurations all = under_each_policy(halves);
    all.push_back({"best split", halves});
    Field field(all);
    field.tell(make("frames", std::max(largest_ - 8, 10)));
    find_best_split(field, 10, 1);
    const std::vector<Result> results = field.time({.from_host = true, .rounds = 3});
    print("16 moving frames", field, results, 0.8 * results.back().seconds);
    field.check();
  }

  // Only the way to the device counts, though half as many bytes come back meanwhile.
  void stream() {
    const int log = std::max(largest_, 23);
    const std::size_t bytes = (2 * sizeof(float)) << log;
    const std::string cap = std::to_string(bytes / 4 >> 20);
    Field field(under_each_policy(
        {all_workers_, "STARPU_NCPU=0", "STARPU_LIMIT_CUDA_MEM=" + cap, "STARPU_LIMIT_OPENCL_MEM=" + cap}));
    field.tell(make("saxpy", log));
    field.tell("pin");
    const double bus = field.processes.front().ask("bus").at(0);
    std::printf("the bus carries %.1f GB/s\n", bus / 1e9);
    print("4 times the device", field, field.time({.from_host = true}), static_cast<double>(bytes) / (0.7 * bus));
    field.check();
  }

  void farm() {
    Configurations all = against_each_alone();
    all.push_back({"in turn", {all_workers_}});
    Field field(all);
    for (const int log : {largest_ - 10, largest_ - 8, largest_ - 6}) {
      const std::string side = std::to_string(std::max(1 << log / 2, 64));
      field.tell("make farm " + side);
      field.processes.back().ask("make jobs " + side);
      const std::vector<Result> results = field.time({.rounds = 7});
      print("256 jobs up to " + side + "^2", field, results,
            std::ranges::min(std::span(results).last(3), {}, &Result::seconds).seconds);
      field.check();
    }
  }

  void rest() {
    Field field({{"asterism", {all_workers_}}});
    Process& process = field.processes.front();
    const std::string calls = largest_ < 28 ? "1000" : "1000000";
    for (const int log : {10, std::min(largest_, 20)}) {
      field.tell(make("saxpy", log));
      std::printf("%s calls on 2^%d floats add %.2f MB\n", calls.c_str(), log,
                  process.ask("grow " + calls).at(0) / 1e6);
    }
    std::printf("an idle program uses %.2f%% of a core\n", 100 * process.ask("idle").at(0));
  }

  int largest_;
  std::vector<std::string> policies_;
  std::string all_workers_ =
      std::filesystem::exists("/dev/nvidiactl") ? "STARPU_OPENCL_ON_CPUS=0" : "STARPU_OPENCL_ON_CPUS=1";
};

void run(std::span<const std::string> arguments) {
  const std::vector<std::string> all_parts{"saxpy", "dot",   "scan",   "stencil", "mandelbrot", "nbody", "pinned",
                                           "cold",  "small", "frames", "stream",  "rest",       "farm"};
  const int largest = arguments.empty() ? 28 : std::stoi(arguments[0]);
  if (largest < 16 || largest > 30)
    throw std::runtime_error(
        "usage: asterism-hybrid-benchmark [LOG2_SIZE [PART | POLICY]...], with a size from 16 to 30");
  std::vector<std::string> parts;
  std::vector<std::string> policies;
  for (const std::string& word : arguments | std::views::drop(1))
    (std::ranges::count(all_parts, word) > 0 ? parts : policies).push_back(word);
  if (policies.empty()) policies = {"asterism", "dmda", "eager"};
  std::printf("== hybrid: milliseconds for a call, and the device's share. The limit is for %s\n", policies[0].c_str());
  Benchmark benchmark(largest, policies);
  for (const std::string& part : parts.empty() ? all_parts : parts) benchmark.run(part);
}

} // namespace
} // namespace benchmark

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  try {
    benchmark::run(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "asterism-hybrid-benchmark: " << error.what() << '\n';
    return 1;
  }
}
