#include "src/queue/flusher.hpp"

#include "src/execute/batch_workers.hpp"
#include "src/queue/call_queue.hpp"
#include "src/running.hpp"

namespace asterism::detail {
namespace {

using namespace std::chrono_literals;

// Each tick takes a core from a worker for some microseconds.
constexpr auto ordinary_tick = 1ms;
constexpr auto quick_tick = 20us;
// An op is started at the second tick that sees it, so a loop has a whole tick in which to fill its batch.
constexpr int ticks_before_a_flush = 2;
constexpr int idle_ticks_before_sleep = 10;

} // namespace

void Flusher::start() {
  is_stopping_ = false;
  thread_ = std::thread([this] { run(); });
}

void Flusher::stop() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  woken_.notify_one();
  thread_.join();
}

void Flusher::note_call() {
  ticks_before_sleep_ = idle_ticks_before_sleep;
  if (!is_asleep_) return;
  {
    const std::lock_guard lock(mutex_);
    is_asleep_ = false;
  }
  woken_.notify_one();
}

void Flusher::hurry() {
  {
    const std::lock_guard lock(mutex_);
    quick_ticks_ = ticks_before_a_flush;
  }
  woken_.notify_one();
}

void Flusher::run() {
  std::unique_lock lock(mutex_);
  while (!is_stopping_) {
    woken_.wait(lock, [&] { return is_stopping_ || !is_asleep_; });
    if (quick_ticks_ == 0 && woken_.wait_for(lock, ordinary_tick, [&] { return is_stopping_ || quick_ticks_ > 0; }))
      continue;
    const bool is_quick = quick_ticks_ > 0;
    if (is_quick) --quick_ticks_;
    lock.unlock();
    if (is_quick) std::this_thread::sleep_for(quick_tick);
    tick();
    lock.lock();
  }
}

void Flusher::tick() {
  BatchWorkers& workers = batch_workers();
  workers.forget_idle_caller();
  workers.call_missing();
  const std::lock_guard lock(submission_mutex());
  bool is_idle = !workers.has_offers();
  for (CallQueue& queue : call_queues().all()) {
    if (queue.empty()) continue;
    is_idle = false;
    // The first step of a loop is slow to record, and is better planned together with the next.
    if (queue.is_recording_a_new_call) queue.ticks_waited = 0;
    else if (++queue.ticks_waited >= ticks_before_a_flush) queue.flush(true);
  }
  if (is_idle && --ticks_before_sleep_ <= 0) is_asleep_ = true;
}

} // namespace asterism::detail
