// The time for which this rank has been working on some calls. The sum of its workers' times would miss a worker that
// was kept from its core, or that had to wait for a slower one.
#pragma once

#include "schedulers/spin_lock.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>

namespace asterism::detail {

class Load {
public:
  using Clock = std::chrono::steady_clock;

  // From any thread, as a task or a batch ends. Where those overlap, the time counts once.
  void add(Clock::time_point start, Clock::time_point end) {
    const std::lock_guard lock(mutex_);
    if (end <= latest_end_) return;
    total_ += end - std::max(start, latest_end_);
    latest_end_ = end;
  }

  [[nodiscard]] double seconds() const {
    const std::lock_guard lock(mutex_);
    return std::chrono::duration<double>(total_).count();
  }

private:
  mutable SpinLock mutex_;
  Clock::duration total_{};
  Clock::time_point latest_end_;
};

} // namespace asterism::detail
