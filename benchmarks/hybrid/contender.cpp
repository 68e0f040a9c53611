// One configuration of workers and policy, in a process of its own. It reads a command on each line and answers with a
// line of numbers.
#include "workloads.hpp"

#include <asterism/report.hpp>
#include <asterism/wait.hpp>

#include <unistd.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>
#include <vector>

namespace benchmark {
namespace {

using asterism::Device;
using Clock = std::chrono::steady_clock;
using Numbers = std::vector<double>;

double seconds_since(Clock::time_point then) { return std::chrono::duration<double>(Clock::now() - then).count(); }

struct Elements {
  double all = 0, on_devices = 0;

  Elements() {
    for (const asterism::SkeletonReport& skeleton : asterism::report().skeletons) {
      if (skeleton.name == "Farm") continue;
      on_devices += static_cast<double>(skeleton.cuda.elements + skeleton.opencl.elements);
      all += static_cast<double>(skeleton.cpu.elements + skeleton.cuda.elements + skeleton.opencl.elements);
    }
  }
};

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

class Contender {
public:
  Numbers obey(std::istream& line) {
    const auto command = next<std::string>(line);
    if (command == "time") return time(line);
    if (command == "check") return {workload_->call_is_right() ? 1.0 : 0.0};
    if (command == "bus") return {bus_bandwidth()};
    if (command == "idle") return {busy_part_while_idle()};
    if (command == "grow") return {growth_over(next<int>(line))};
    if (command == "make") make(line);
    else if (command == "pin") workload_->pin();
    else if (command == "split") split(next<double>(line));
    else if (command == "upload" && asterism::worker_count(device_) > 0) workload_->move_inputs_to(device_);
    asterism::wait();
    return {};
  }

private:
  template <class T>
  static T next(std::istream& line) {
    T value{};
    line >> value;
    return value;
  }

  void make(std::istream& line) {
    const auto name = next<std::string>(line);
    workload_.reset();
    workload_ = make_workload(name, next<std::size_t>(line));
  }

  void split(double share) {
    workload_->split = {1 - share, device_ == Device::Cuda ? share : 0, device_ == Device::Cuda ? 0 : share};
  }

  // "time FROM_HOST CALLS_A_SAMPLE SECONDS FEWEST_SAMPLES" gives the devices' share, then the samples' times for a
  // call.
  Numbers time(std::istream& line) {
    const bool from_host = next<bool>(line);
    const int calls = next<int>(line);
    const auto seconds = next<double>(line);
    const auto fewest = next<std::size_t>(line);
    const Elements before;
    Numbers numbers{0};
    for (const auto start = Clock::now(); numbers.size() <= fewest || seconds_since(start) < seconds;) {
      if (from_host) workload_->touch_inputs();
      const auto began = Clock::now();
      for (int call = 0; call < calls; ++call) workload_->call();
      from_host ? workload_->read_result() : asterism::wait();
      numbers.push_back(seconds_since(began) / calls);
    }
    const Elements after;
    numbers[0] = (after.on_devices - before.on_devices) / (after.all - before.all);
    return numbers;
  }

  double busy_part_while_idle() {
    workload_->call();
    asterism::wait();
    const auto began = Clock::now();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / (seconds_since(began) - 0.1);
  }

  // In bytes, after a tenth of the calls.
  double growth_over(int calls) {
    double before = 0;
    for (int call = 0; call < calls; ++call) {
      if (call == calls / 10) before = resident_bytes();
      workload_->call();
    }
    asterism::wait();
    return resident_bytes() - before;
  }

  Device device_ = asterism::worker_count(Device::Cuda) > 0 ? Device::Cuda : Device::OpenCl;
  std::unique_ptr<Workload> workload_;
};

} // namespace
} // namespace benchmark

int main() {
  try {
    benchmark::Contender contender;
    for (std::string text; std::getline(std::cin, text);) {
      std::istringstream line(text);
      for (const double number : contender.obey(line)) std::cout << number << ' ';
      std::cout << '\n' << std::flush;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "asterism-hybrid-contender: " << error.what() << '\n';
    return 1;
  }
}
