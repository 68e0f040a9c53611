#include "src/runtime/progress.hpp"

#include "schedulers/cores.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/immortal.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/world.hpp"

#include <map>
#include <mutex>
#include <thread>

namespace asterism::detail {
namespace {

using Clock = std::chrono::steady_clock;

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

bool wait_for_oldest(CallNumber up_to) {
  auto& progress = immortal<Progress>();
  std::unique_lock lock(progress.mutex);
  if (progress.running.empty() || progress.running.begin()->first > up_to) return false;
  const std::shared_ptr<Countdown> ended = progress.running.begin()->second.ended;
  lock.unlock();
  ended->wait();
  return true;
}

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
void Countdown::wait_for(std::chrono::milliseconds longest) const {
  const auto deadline = Clock::now() + longest;
  const cores::Lent lent;
  for (spin(); !is_done() && Clock::now() < deadline;) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

CallTicket begin_call(std::size_t tasks) {
  auto& progress = immortal<Progress>();
  const std::lock_guard lock(progress.mutex);
  CallTicket ticket{++progress.last, std::make_shared<Countdown>(1)};
  progress.running.emplace(ticket.number, Progress::Running{ticket.ended, tasks});
  progress.tasks += tasks;
  ticket.others_count_on_it = world().is_together() && on_main_thread() && Job::current() == nullptr;
  if (Job* job = Job::current()) {
    ticket.job = job->id;
    job->add_call(ticket.ended);
  }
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

void wait_for_calls(CallNumber up_to) {
  while (wait_for_oldest(up_to)) {
  }
}

bool wait_for_oldest_call() { return wait_for_oldest(UINT64_MAX); }

std::size_t tasks_of_running_calls() { return immortal<Progress>().tasks; }

} // namespace asterism::detail
