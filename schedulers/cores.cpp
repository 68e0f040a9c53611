#include "schedulers/cores.hpp"

#include "schedulers/policy.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <vector>

namespace asterism::detail::cores {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds between_looks{4};
// Some systems count a thread's time in ticks of 10 ms.
constexpr std::chrono::milliseconds taken_for_blocked{22};
constexpr std::chrono::milliseconds patience_of_a_new_job{24};

constinit std::atomic<int> core_count = 1;
constinit std::atomic<int> farms = 0;
alignas(64) constinit std::atomic<int> busy = 0;
constinit std::atomic<int> busy_with_jobs = 0;
constexpr int no_core = -2; // sched_getcpu() gives -1 if it fails
alignas(64) constinit std::atomic<int> core_of_the_program = no_core;
constinit thread_local bool has_core = false;

class Jobs {
public:
  void take(Claim claim) {
    std::unique_lock lock(mutex_);
    if (claim == Claim::WaitingJob || !wait_as_new_job(lock)) wait_before_tasks(lock);
    ++busy_with_jobs;
    holders_.push_back({own_clock()});
    lock.unlock();
    offer_core();
  }

  void give_back() {
    {
      const std::lock_guard lock(mutex_);
      std::erase_if(holders_, [own = own_clock()](const Holder& holder) { return holder.clock == own; });
      blocked_ = 0;
      --busy_with_jobs;
      --busy;
    }
    offer_core();
  }

  void offer_core() {
    if (busy >= core_count) return;
    const bool resumes = has_one_waiting();
    if (!resumes && policy::has_tasks_for_cpus()) return policy::wake_cpus();
    Queue& queue = queue_of(resumes ? Claim::WaitingJob : Claim::NewJob);
    if (queue.threads == 0) return;
    const std::lock_guard lock(mutex_);
    queue.woken.notify_one();
  }

  bool has_one_waiting() { return queue_of(Claim::WaitingJob).threads > 0; }

  bool is_wanted() { return busy > core_count || has_one_waiting() || policy::has_tasks_for_cpus(); }

  bool try_to_seat() {
    if (try_to_take(0)) return true;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    return lock && try_to_take(blocked_holders());
  }

private:
  struct Queue {
    std::condition_variable woken;
    std::atomic<int> threads = 0;
  };

  struct Holder {
    clockid_t clock;
    timespec used{};
    Clock::time_point advanced = Clock::now();
  };

  // Gives up if no job is getting anywhere, since those that are blocked may be waiting for this one.
  bool wait_as_new_job(std::unique_lock<std::mutex>& lock) {
    Queue& queue = queue_of(Claim::NewJob);
    const auto deadline = Clock::now() + patience_of_a_new_job;
    const auto is_stuck = [&] {
      return Clock::now() >= deadline && (busy_with_jobs == 0 || busy < core_count + blocked_holders());
    };
    ++queue.threads;
    bool is_taken = !is_wanted() && try_to_take(0);
    for (; !is_taken && !is_stuck(); is_taken = !is_wanted() && try_to_take(0))
      queue.woken.wait_for(lock, patience_of_a_new_job);
    --queue.threads;
    return is_taken;
  }

  void wait_before_tasks(std::unique_lock<std::mutex>& lock) {
    Queue& queue = queue_of(Claim::WaitingJob);
    ++queue.threads;
    while (!try_to_take(0) && !try_to_take(blocked_holders())) queue.woken.wait_for(lock, between_looks);
    --queue.threads;
  }

  Queue& queue_of(Claim claim) { return queues_[static_cast<std::size_t>(claim)]; }

  static clockid_t own_clock() {
    clockid_t clock{};
    pthread_getcpuclockid(pthread_self(), &clock);
    return clock;
  }

  static bool try_to_take(int beyond_the_count) {
    for (int seen = busy; seen < core_count + beyond_the_count;)
      if (busy.compare_exchange_weak(seen, seen + 1)) return true;
    return false;
  }

  // A job that sleeps on a lock of the user's keeps its core, which the owner of that lock may need to go on.
  int blocked_holders() {
    if (Clock::now() - looked_ < between_looks) return blocked_;
    looked_ = Clock::now();
    blocked_ = 0;
    for (Holder& holder : holders_) {
      const timespec before = holder.used;
      clock_gettime(holder.clock, &holder.used);
      if (before.tv_sec != holder.used.tv_sec || before.tv_nsec != holder.used.tv_nsec) holder.advanced = looked_;
      blocked_ += looked_ - holder.advanced >= taken_for_blocked ? 1 : 0;
    }
    return blocked_;
  }

  std::mutex mutex_;
  std::array<Queue, 2> queues_;
  std::vector<Holder> holders_;
  Clock::time_point looked_;
  int blocked_ = 0;
};

Jobs& jobs() {
  static Jobs* const never_destroyed = new Jobs;
  return *never_destroyed;
}

} // namespace

void set_count(std::size_t count) { core_count = static_cast<int>(count); }
std::size_t count() { return static_cast<std::size_t>(core_count.load()); }

void note_core_of_the_program() {
  if (const int core = sched_getcpu(); core_of_the_program != core) core_of_the_program = core;
}

void forget_core_of_the_program() { core_of_the_program = no_core; }

bool is_on_core_of_the_program() { return core_of_the_program == sched_getcpu(); }

void begin_farm() { ++farms; }
void end_farm() { --farms; }
bool are_rationed() { return farms > 0; }

bool may_be_free() { return !are_rationed() || busy < core_count; }

bool Seat::take() {
  if (are_rationed() && jobs().has_one_waiting()) {
    leave();
    return false;
  }
  if (is_taken_) return true;
  if (!are_rationed()) ++busy;
  else if (!jobs().try_to_seat()) return false;
  return is_taken_ = true;
}

void Seat::leave() {
  if (!is_taken_) return;
  is_taken_ = false;
  --busy;
  note_task_taken();
}

bool seats_are_empty() { return busy == busy_with_jobs; }

void note_task_taken() {
  if (are_rationed()) jobs().offer_core();
}

void take(Claim claim) {
  jobs().take(claim);
  has_core = true;
}

void give_back() {
  has_core = false;
  jobs().give_back();
}

bool is_wanted() { return jobs().is_wanted(); }

bool this_thread_has_one() { return has_core; }

Lent::Lent() : had_core_(has_core) {
  if (had_core_) give_back();
}

Lent::~Lent() {
  if (had_core_) take(Claim::WaitingJob);
}

} // namespace asterism::detail::cores
