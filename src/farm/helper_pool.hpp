// Jobs run on helper threads, which come and go as needed, since StarPU's workers must not wait. A job that calls a
// farm runs that farm's jobs itself too, so nesting needs no further thread.
#pragma once

#include "schedulers/cores.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/ledger.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>

namespace asterism::detail {

// The jobs of one set. Guarded by the pool's mutex.
struct JobQueue {
  struct Entry {
    std::function<void()> job;
    std::exception_ptr exception{};
    bool has_ended = false;
  };

  [[nodiscard]] std::size_t startable() const {
    return is_stopped ? 0 : std::min(entries.size() - started, most_in_flight - running);
  }

  // The jobs that will keep the cores busy.
  [[nodiscard]] std::size_t foreseen() const {
    return running + (most_in_flight >= cores::count() && !is_stopped ? entries.size() - started : startable());
  }

  Origin origin;
  std::optional<Device> device;
  std::size_t most_in_flight;
  Account* account;
  std::deque<Entry> entries{};
  std::size_t started = 0; // of the entries
  std::size_t running = 0;
  bool is_closed = false;
  bool is_stopped = false;
  std::condition_variable job_ended{};
};

// All but lock() need the mutex.
class HelperPool {
public:
  using Lock = std::unique_lock<std::mutex>;

  Lock lock() { return Lock(mutex_); }

  void enter(JobQueue& set);
  void leave(JobQueue& set);
  // Call it when jobs have come or gone.
  void note_change();
  [[nodiscard]] bool has_help_coming() const { return seeking_ > 0; }
  // The thread must have a core.
  void run_next(JobQueue& set, Lock& lock);

private:
  bool call_helper();
  JobQueue* set_with_a_job();
  void help();

  std::mutex mutex_;
  std::vector<JobQueue*> sets_;
  std::size_t helpers_ = 0;
  std::atomic<std::size_t> seeking_ = 0; // helpers on their way to a core and a job
  std::size_t idle_ = 0;
  std::size_t calls_for_help_ = 0;
  std::condition_variable called_;
};

HelperPool& helper_pool();

} // namespace asterism::detail
