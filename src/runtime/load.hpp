// The time that this rank's workers have spent on some calls.
#pragma once

#include "src/runtime/machine.hpp"

#include <starpu.h>

#include <algorithm>
#include <atomic>

namespace asterism::detail {

class Load {
public:
  // From any thread.
  void add(const Team& team, double seconds) {
    seconds_[team.node] += seconds / static_cast<double>(team.workers.size());
  }

  // Of a worker in the busiest team.
  [[nodiscard]] double seconds() const {
    return *std::ranges::max_element(seconds_, {}, [](const std::atomic<double>& each) { return each.load(); });
  }

private:
  std::array<std::atomic<double>, STARPU_MAXNODES> seconds_{};
};

} // namespace asterism::detail
