// Which calls are still running, and ways to wait for them.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace asterism::detail {

// Calls are numbered from 1, in the order of submission.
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
  // Gives up after that time.
  void wait_for(std::chrono::milliseconds longest) const;
  [[nodiscard]] bool is_done() const { return left_ == 0; }

private:
  void spin() const;

  std::atomic<int> left_;
};

struct CallTicket {
  CallNumber number = 0;
  std::shared_ptr<Countdown> ended;
  CallerId job = 0;                // that made it, if any did
  bool others_count_on_it = false; // other ranks, so that its failure must end the job
};

CallTicket begin_call(std::size_t tasks);
void end_call(const CallTicket& ticket);

CallNumber last_call();
void wait_for_calls(CallNumber up_to);

// Returns false if no call was running.
bool wait_for_oldest_call();

std::size_t tasks_of_running_calls();

} // namespace asterism::detail
