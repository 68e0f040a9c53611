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

  // A batch that runs beside messages also waits for other ranks, so a fast rank would seem as slow as they are. Its
  // time is estimated from the sum of its workers' times instead. Some such batches are kept whole to give the scale.
  enum class Timing { Plain, BesideMessages, KeptWhole };

  // From any thread, as a task or a batch ends. Where those overlap, the time counts once.
  void add(Clock::time_point start, Clock::time_point end, Timing timing = Timing::Plain, double core_seconds = 0) {
    const std::lock_guard lock(mutex_);
    if (end <= latest_end_) return;
    if (timing == Timing::BesideMessages) core_seconds_beside_messages_ += core_seconds;
    else total_ += end - std::max(start, latest_end_);
    latest_end_ = end;
    if (timing != Timing::KeptWhole) return;
    of_whole_batches_ += end - start;
    core_seconds_of_whole_batches_ += core_seconds;
  }

  [[nodiscard]] bool needs_a_whole_batch() const {
    constexpr double most_scaled_for_each_timed = 8;
    const std::lock_guard lock(mutex_);
    return core_seconds_beside_messages_ >= most_scaled_for_each_timed * core_seconds_of_whole_batches_;
  }

  [[nodiscard]] double seconds() const {
    const std::lock_guard lock(mutex_);
    const double scale =
        core_seconds_beside_messages_ > 0 ? core_seconds_beside_messages_ / core_seconds_of_whole_batches_ : 0;
    return std::chrono::duration<double>(total_ + scale * of_whole_batches_).count();
  }

private:
  mutable SpinLock mutex_;
  Clock::duration total_{}; // without the batches beside messages
  Clock::duration of_whole_batches_{};
  double core_seconds_of_whole_batches_ = 0;
  double core_seconds_beside_messages_ = 0;
  Clock::time_point latest_end_;
};

} // namespace asterism::detail
