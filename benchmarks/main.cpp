// Times Asterism beside its peers on one kind of device. benchmarks/run starts it once for each.
#include "reference.hpp"

#include <asterism/device.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <ranges>
#include <stdexcept>

namespace benchmark {
namespace {

using asterism::Device;
using Times = std::map<std::string, double>;

constexpr double waiting_allowance_ms = 0.05;

struct Case {
  const char* name;
  Work work;
  double cuda_target, opencl_target;
};

constexpr double cpu_target = 1.05;
constexpr std::array<Case, 6> cases{{{"saxpy", Work::Saxpy, 1.10, 1.25},
                                     {"sum", Work::Sum, 1.10, 1.25},
                                     {"dot", Work::Dot, 1.10, 1.25},
                                     {"scan", Work::Scan, 1.15, 1.8},
                                     {"stencil2d", Work::Stencil2D, 1.35, 1.25},
                                     {"stencil3d", Work::Stencil3D, 1.35, 1.25}}};

Check check_for(const Problem& problem, const Contender& contender) {
  return [&](std::span<const float> result) {
    return contender.only_copies ? std::ranges::equal(result, problem.x) : is_right(problem, result);
  };
}

std::vector<Contender> peers_on(Device device, const Problem& problem) {
#ifdef BENCHMARK_HAS_CUDA
  if (device == Device::Cuda) return cuda_peers(problem);
#endif
  return device == Device::Cpu ? cpu_peers(problem) : std::vector<Contender>{};
}

double run_case(const Case& item, Device device, const Problem& problem, const Times& cuda_times) {
  std::vector<Contender> contenders = peers_on(device, problem);
  contenders.push_back(asterism_contender(problem));
  const bool queues = device != Device::Cpu && !gives_a_value(item.work);
  const std::vector<double> medians =
      median_times(contenders, {queues ? 10 : 1}, std::bind_front(check_for, std::cref(problem)));
  const double ours = medians.back();

  Times peers;
  for (std::size_t index = 0; index + 1 < contenders.size(); ++index) peers[contenders[index].name] = medians[index];
  if (device == Device::OpenCl && cuda_times.contains(item.name)) peers["our CUDA"] = cuda_times.at(item.name);
  std::printf("%-10s Asterism %8.3f ms", item.name, ours);
  if (!peers.empty()) {
    const double best = std::ranges::min(peers | std::views::values);
    const double target = device == Device::Cpu    ? cpu_target
                          : device == Device::Cuda ? item.cuda_target
                                                   : item.opencl_target;
    const double allowance = device == Device::Cuda && gives_a_value(item.work) ? waiting_allowance_ms : 0;
    std::printf("  ratio %.3f  target %.2f%s %-6s", ours / best, target, allowance > 0 ? " + 50 us" : "        ",
                ours <= target * best + allowance ? "met" : "MISSED");
    for (const auto& [name, time] : peers) std::printf("  %s %.3f ms", name.c_str(), time);
  }
  std::cout << std::endl; // NOLINT(performance-avoid-endl): each line takes seconds
  return ours;
}

std::string hardware_of([[maybe_unused]] Device device) {
#ifdef BENCHMARK_HAS_CUDA
  if (device != Device::Cpu && std::filesystem::exists("/dev/nvidiactl")) return cuda_device_name();
#endif
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);)
    if (line.starts_with("model name")) return "host" + line.substr(line.find(':'));
  return "unknown host";
}

void run(std::span<const std::string> arguments) {
  const std::map<std::string, Device> devices{{"cpu", Device::Cpu}, {"cuda", Device::Cuda}, {"opencl", Device::OpenCl}};
  if (arguments.size() < 3 || !devices.contains(arguments[0]))
    throw std::runtime_error("usage: asterism-benchmark cpu|cuda|opencl LOG2_SIZE CUDA_TIMES_FILE [CASE...]");
  const Device device = devices.at(arguments[0]);
  for (const auto& [name, kind] : devices)
    if ((asterism::worker_count(kind) > 0) != (kind == device))
      throw std::runtime_error("only " + arguments[0] + " workers may be on, and some must be");
  const int log2_size = std::stoi(arguments[1]);
  if (log2_size < 12 || log2_size > 31) throw std::runtime_error("LOG2_SIZE must be from 12 to 31");
  const auto chosen = arguments.subspan(3);

  Times cuda_times;
  std::ifstream saved(arguments[2]);
  for (std::string name; saved >> name;) saved >> cuda_times[name];
  std::cout << "== " << arguments[0] << ", " << asterism::worker_count(device) << " worker(s), 2^" << log2_size
            << " floats, " << hardware_of(device) << '\n';
  const std::vector<float> x = make_input(std::size_t{1} << log2_size, 1);
  const std::vector<float> y = make_input(x.size(), 2);
  for (const Case& item : cases) {
    if (!chosen.empty() && std::ranges::count(chosen, item.name) == 0) continue;
    const double ours = run_case(item, device, make_problem(item.work, x, y), cuda_times);
    if (device == Device::Cuda) std::ofstream(arguments[2], std::ios::app) << item.name << ' ' << ours << '\n';
  }
}

} // namespace
} // namespace benchmark

int main(int argc, char** argv) {
  try {
    benchmark::run(std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "asterism-benchmark: " << error.what() << '\n';
    return 1;
  }
}
