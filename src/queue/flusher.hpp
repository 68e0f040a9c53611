// A thread that starts the calls which their caller has left in its queue, so that none needs a further call or a wait.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace asterism::detail {

class Flusher {
public:
  void start();
  void stop();

  // These two need the submission mutex.
  void note_call();
  // For a long call, which should not wait for the next tick.
  void hurry();

private:
  void run();
  void tick();

  std::thread thread_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool is_stopping_ = false;
  int quick_ticks_ = 0;
  int ticks_before_sleep_ = 0;         // under the submission mutex
  std::atomic<bool> is_asleep_ = true; // changed only under the submission mutex
};

Flusher& flusher();

} // namespace asterism::detail
