#include "timing.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <thread>

namespace benchmark {
namespace {

constexpr int rounds = 7;

double milliseconds_per_call(const Contender& contender, int calls) {
  const auto began = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) contender.start();
  contender.finish();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count() / calls;
}

} // namespace

// The contenders take turns, so that a change in the machine's load meets them all.
std::vector<double> median_times(const std::vector<Contender>& contenders, const Method& method,
                                 const std::function<Check(const Contender&)>& check_for) {
  for (const Contender& contender : contenders) {
    milliseconds_per_call(contender, 1);
    if (!contender.result_passes(check_for(contender)))
      throw std::runtime_error(contender.name + " gave a wrong result");
    for (int call = 0; call < method.warm_up_calls; ++call) milliseconds_per_call(contender, 1);
  }
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      std::this_thread::sleep_for(std::chrono::milliseconds(40)); // until the last one's threads stop spinning
      // One long sample a round needs no calls to wake the threads.
      if (method.samples_a_round > 1) milliseconds_per_call(contenders[index], 2);
      for (int sample = 0; sample < method.samples_a_round; ++sample)
        samples[index].push_back(milliseconds_per_call(contenders[index], method.calls_a_sample));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

void compare(const char* name, const std::vector<Contender>& contenders, const Method& method, const Check& check,
             double target) {
  const std::vector<double> times = median_times(contenders, method, [&](const Contender& /*any*/) { return check; });
  std::printf("%-22s Asterism %9.3f ms", name, times.back());
  if (times.size() > 1) {
    const double ratio = times.back() / *std::min_element(times.begin(), times.end() - 1);
    std::printf("  ratio %.3f  target %.2f %s", ratio, target, ratio <= target ? "met" : "MISSED");
  }
  for (std::size_t peer = 0; peer + 1 < times.size(); ++peer)
    std::printf("  | %s %.3f", contenders[peer].name.c_str(), times[peer]);
  std::cout << std::endl; // NOLINT(performance-avoid-endl): each line takes seconds
}

} // namespace benchmark
