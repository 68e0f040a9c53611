#include "src/runtime/progress.hpp"

#include "schedulers/cores.hpp"
#include "schedulers/spin_lock.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/world.hpp"

#include <thread>

namespace asterism::detail {
namespace {

using Clock = std::chrono::steady_clock;

constinit std::atomic<CallNumber> latest_call_number = 0;

} // namespace

void Countdown::count_down() {
  if (--left_ == 0) left_.notify_all();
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

// An atomic has no timed wait.
void Countdown::wait_until(Clock::time_point deadline) const {
  const cores::Lent lent;
  for (spin(); !is_done() && Clock::now() < deadline;) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

CallId new_call_id() {
  const Job* const job = Job::current();
  return {++latest_call_number, job != nullptr ? job->id : 0,
          job == nullptr && world().is_together() && on_main_thread()};
}

CallNumber last_call() { return latest_call_number; }

} // namespace asterism::detail
