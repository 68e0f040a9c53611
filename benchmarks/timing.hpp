// Times contenders that run in one process.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace benchmark {

using Check = std::function<bool(std::span<const float>)>;

struct Contender {
  std::string name;
  std::function<void()> start;  // one call, which need not wait unless it gives a value
  std::function<void()> finish; // waits for the calls
  std::function<bool(const Check&)> result_passes;
  bool only_copies = false; // a yardstick whose result is its input
};

struct Method {
  int calls_a_sample = 1;
  int warm_up_calls = 24;
  int samples_a_round = 3;
};

// In milliseconds for a call. Throws if the result of a contender's first call fails its check.
std::vector<double> median_times(const std::vector<Contender>& contenders, const Method& method,
                                 const std::function<Check(const Contender&)>& check_for);

// Prints their times. Ours comes last, and the ratio is to the quickest peer.
void compare(const char* name, const std::vector<Contender>& contenders, const Method& method, const Check& check,
             double target);

} // namespace benchmark
