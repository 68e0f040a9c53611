// For a few instructions that many workers reach at once. A thread that sleeps on a mutex loses tens of microseconds.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace asterism::detail {

// Tells the core that this thread is only waiting.
inline void pause_spinning() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

class SpinLock {
public:
  void lock() {
    for (int tries = 0; taken_.test(std::memory_order_relaxed) || taken_.test_and_set(std::memory_order_acquire);
         ++tries)
      if (tries > 2000) std::this_thread::yield();
  }

  void unlock() { taken_.clear(std::memory_order_release); }

private:
  std::atomic_flag taken_;
};

// For stretches that mostly take microseconds. It spins for about as long as a sleep would cost.
class PatientMutex : public std::mutex {
public:
  void lock() {
    if (try_lock()) return;
    using Clock = std::chrono::steady_clock;
    for (const auto deadline = Clock::now() + std::chrono::microseconds(50); Clock::now() < deadline;)
      if (try_lock()) return;
    std::mutex::lock();
  }
};

} // namespace asterism::detail
