// What tells calls apart, and a way to wait for one.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace asterism::detail {

// Calls are numbered from 1, in the order in which they are made.
using CallNumber = std::uint64_t;

// A thread, or a farm job. 0 is neither.
using CallerId = std::uint64_t;

// Share it with whoever counts down: a waiter may leave while that thread is still inside.
class Countdown {
public:
  explicit Countdown(std::size_t count) : left_(static_cast<int>(count)) {}

  void count_down();
  // A callback for StarPU, whose argument is a new std::shared_ptr<Countdown>.
  static void count_down_and_drop(void* argument);
  void wait() const;
  // Gives up at that time.
  void wait_until(std::chrono::steady_clock::time_point deadline) const;
  [[nodiscard]] bool is_done() const { return left_ == 0; }

private:
  void spin() const;

  std::atomic<int> left_;
  mutable std::atomic<bool> has_a_timed_wait_ = false;
};

struct CallId {
  CallNumber number = 0;
  CallerId job = 0;                // that made it, if any did
  bool others_count_on_it = false; // other ranks, so that its failure must end the job
};

// For a call that this thread is making. Needs the submission mutex.
CallId new_call_id();
CallNumber last_call();

} // namespace asterism::detail
