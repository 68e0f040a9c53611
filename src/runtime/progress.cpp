#include "src/runtime/progress.hpp"

#include "src/runtime/immortal.hpp"

#include <chrono>
#include <map>
#include <mutex>
#include <thread>

namespace asterism::detail {
namespace {

constexpr std::chrono::milliseconds longest_spin{5};

struct Progress {
  struct Running {
    std::shared_ptr<Countdown> ended;
    std::size_t tasks;
  };

  std::mutex mutex;
  std::map<CallNumber, Running> running;
  std::atomic<CallNumber> last = 0;
  std::atomic<std::size_t> tasks = 0;
};

bool wait_for_oldest(CallNumber up_to, bool spin) {
  auto& progress = immortal<Progress>();
  std::unique_lock lock(progress.mutex);
  if (progress.running.empty() || progress.running.begin()->first > up_to) return false;
  const std::shared_ptr<Countdown> ended = progress.running.begin()->second.ended;
  lock.unlock();
  ended->wait(spin);
  return true;
}

} // namespace

void Countdown::count_down() {
  if (--left_ == 0) left_.notify_all();
}

void Countdown::wait(bool spin) const {
  if (spin) {
    const auto deadline = std::chrono::steady_clock::now() + longest_spin;
    while (left_ != 0 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  }
  for (int left = left_; left != 0; left = left_) left_.wait(left);
}

CallTicket begin_call(std::size_t tasks) {
  auto& progress = immortal<Progress>();
  const std::lock_guard lock(progress.mutex);
  CallTicket ticket{++progress.last, std::make_shared<Countdown>(1)};
  progress.running.emplace(ticket.number, Progress::Running{ticket.ended, tasks});
  progress.tasks += tasks;
  return ticket;
}

void end_call(const CallTicket& ticket) {
  auto& progress = immortal<Progress>();
  {
    const std::lock_guard lock(progress.mutex);
    progress.tasks -= progress.running.extract(ticket.number).mapped().tasks;
  }
  ticket.ended->count_down();
}

CallNumber last_call() { return immortal<Progress>().last; }

void wait_for_calls(CallNumber up_to, bool spin) {
  while (wait_for_oldest(up_to, spin)) {
  }
}

bool wait_for_oldest_call() { return wait_for_oldest(UINT64_MAX, false); }

std::size_t tasks_of_running_calls() { return immortal<Progress>().tasks; }

} // namespace asterism::detail
