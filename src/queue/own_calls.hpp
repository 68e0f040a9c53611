// What a thread does with its own queue. It holds the submission mutex, apart from while it waits or runs a batch.
#pragma once

#include "src/execute/helping_caller.hpp"
#include "src/queue/call_queue.hpp"
#include "src/running.hpp"

namespace asterism::detail {

class OwnCalls {
public:
  using Clock = std::chrono::steady_clock;

  OwnCalls(CallQueue& queue, bool is_about_to_wait);
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;
  // Runs the batches that the thread has taken.
  ~OwnCalls() = default;

  [[nodiscard]] CallQueue& queue() const { return *queue_; }

  // Starts all of the queue's ops. With `may_wait`, it first waits for the timings that they should be planned with.
  void flush(bool may_wait);
  // Waits while the thread is so far ahead of the workers that its calls take much memory.
  void limit_started();

  // These two run the queue's batches meanwhile. The second returns once those have no need of this thread.
  void wait(std::shared_ptr<Countdown> ended, Clock::time_point deadline = Clock::time_point::max());
  void help_until(std::shared_ptr<Countdown> ended);
  // It gives up, and returns false, if calls wait for a view and that one does not end soon.
  bool wait_unless_held_back(std::shared_ptr<Countdown> ended);

  // Releases the functions of a queue's calls that have ended, and recycles their batches.
  void clear_ended(CallQueue& queue, bool looks_past_the_oldest);

private:
  CallQueue* queue_;
  HelpingCaller caller_;
  std::unique_lock<PatientMutex> lock_;
};

} // namespace asterism::detail
