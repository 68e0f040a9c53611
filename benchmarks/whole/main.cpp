// Whole programs, written plainly with Asterism, beside plain loops and beside loops fused by hand.
#include "call_cost.hpp"
#include "comparison.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <string>

namespace whole {
namespace {

bool compare_all(const Options& options) {
  if (options.cases.empty()) return true;
  std::printf("microseconds a step; the peer is %s\n", peer_is_cuda() ? "CUDA" : "OpenMP");
  bool agree = true;
  double log_sum = 0;
  double worst = 0;
  int counted = 0;
  for (const Case& chosen : options.cases) {
    const Outcome outcome = compare_with_peers(chosen, options);
    std::fflush(stdout);
    agree = agree && outcome.results_agree;
    if (!options.times_peers || chosen.program->only_by_name) continue;
    log_sum += std::log(outcome.over_plain);
    worst = std::max(worst, outcome.over_plain);
    ++counted;
  }
  if (counted > 1) std::printf("over plain: geometric mean %.2f, worst %.2f\n", std::exp(log_sum / counted), worst);
  return agree;
}

bool run(const Options& options) {
  if (options.list) {
    for (const Case& chosen : options.cases)
      std::printf("%s %d\n", std::string(chosen.program->name).c_str(), chosen.n);
    return true;
  }
  if (options.first_run) return time_first_run(options.cases.front()).results_agree;
  const bool agree = compare_all(options);
  for (const int n : options.call_sizes) print_call_costs(n);
  return agree;
}

} // namespace
} // namespace whole

int main(int argc, char** argv) {
  try {
    return whole::run(whole::parse_options({argv + 1, argv + argc})) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
