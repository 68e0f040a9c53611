#include "src/runtime/progress.hpp"

#include "schedulers/cores.hpp"
#include "schedulers/spin_lock.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/world.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace asterism::detail {
namespace {

using Clock = std::chrono::steady_clock;

constinit std::atomic<CallNumber> latest_call_number = 0;

// An atomic has no timed wait, and a thread that polls takes a tenth of a worker's core.
struct TimedWaits {
  std::mutex mutex;
  std::condition_variable one_has_ended;
};

TimedWaits& timed_waits() {
  static TimedWaits& all = *new TimedWaits; // static containers may make calls until the very end
  return all;
}

} // namespace

void Countdown::count_down() {
  if (--left_ != 0) return;
  left_.notify_all();
  if (!has_a_timed_wait_) return;
  const std::lock_guard lock(timed_waits().mutex);
  timed_waits().one_has_ended.notify_all();
}

void Countdown::count_down_and_drop(void* argument) {
  const std::unique_ptr<std::shared_ptr<Countdown>> owner(static_cast<std::shared_ptr<Countdown>*>(argument));
  (*owner)->count_down();
}

// Waking a thread takes longer than a small call.
void Countdown::spin() const {
  // The thread that ends a batch takes this long to count down.
  constexpr int pauses = 100;
  for (int turn = 0; turn < pauses && !is_done(); ++turn) pause_spinning();
  if (is_done() || cores::are_rationed()) return;
  const auto began = Clock::now();
  while (!is_done() && Clock::now() - began < longest_spin()) std::this_thread::yield();
}

void Countdown::wait() const {
  spin();
  if (is_done()) return;
  const cores::Lent lent;
  for (int left = left_; left != 0; left = left_) left_.wait(left);
}

void Countdown::wait_until(Clock::time_point deadline) const {
  const cores::Lent lent;
  spin();
  std::unique_lock lock(timed_waits().mutex);
  has_a_timed_wait_ = true;
  timed_waits().one_has_ended.wait_until(lock, deadline, [this] { return is_done(); });
}

CallId new_call_id() {
  const Job* const job = Job::current();
  return {++latest_call_number, job != nullptr ? job->id : 0,
          job == nullptr && world().is_together() && on_main_thread()};
}

CallNumber last_call() { return latest_call_number; }

} // namespace asterism::detail
