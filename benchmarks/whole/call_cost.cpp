#include "call_cost.hpp"

#include "clock.hpp"

#include <cstdio>

namespace whole {

void print_call_costs(int n) {
  constexpr int burst = 200;
  constexpr int unmeasured_bursts = 5;
  constexpr int bursts = 21;
  for (const RepeatedCall& call : repeated_calls(n)) {
    std::vector<double> making;
    std::vector<double> with_wait;
    std::vector<double> allocations;
    for (int round = -unmeasured_bursts; round < bursts; ++round) {
      const std::size_t before = allocations_so_far();
      const double made = seconds_of([&] {
        for (int index = 0; index < burst; ++index) call.make();
      });
      const std::size_t allocated = allocations_so_far() - before;
      const double waited = seconds_of(wait_for_calls);
      if (round < 0) continue;
      making.push_back(made);
      with_wait.push_back(made + waited);
      allocations.push_back(static_cast<double>(allocated));
    }
    std::printf("call %-7s n=%-5d us a call: caller %7.2f  with the wait %7.2f | allocations %5.1f\n", call.name, n,
                1e6 * median(making) / burst, 1e6 * median(with_wait) / burst, median(allocations) / burst);
  }
}

} // namespace whole
