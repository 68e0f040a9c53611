// Which calls are still running, and ways to wait for them.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace asterism::detail {

// Calls are numbered from 1, in the order of submission.
using CallNumber = std::uint64_t;

// Share it with whoever counts down: a waiter may leave while that thread is still inside.
class Countdown {
public:
  explicit Countdown(std::size_t count) : left_(static_cast<int>(count)) {}

  void count_down();
  // Waking a thread takes longer than a small GPU kernel, so `spin` is worth a free core.
  void wait(bool spin = false) const;

private:
  std::atomic<int> left_;
};

struct CallTicket {
  CallNumber number = 0;
  std::shared_ptr<Countdown> ended;
};

CallTicket begin_call(std::size_t tasks);
void end_call(const CallTicket& ticket);

CallNumber last_call();
void wait_for_calls(CallNumber up_to, bool spin);

// Returns false if no call was running.
bool wait_for_oldest_call();

std::size_t tasks_of_running_calls();

} // namespace asterism::detail
