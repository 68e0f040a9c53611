#include "src/queue/own_calls.hpp"

#include "src/execute/batch_workers.hpp"

namespace asterism::detail {
namespace {

constexpr std::size_t most_started_weight = 8192;
constexpr std::chrono::milliseconds longest_wait_behind_a_view{100};
constexpr std::chrono::milliseconds time_between_looks{50};

// Drops a lock for as long as it exists.
class Unlocked {
public:
  explicit Unlocked(std::unique_lock<PatientMutex>& lock) : lock_(&lock) { lock.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock_->lock(); }

private:
  std::unique_lock<PatientMutex>* lock_;
};

} // namespace

OwnCalls::OwnCalls(CallQueue& queue, bool is_about_to_wait)
    : queue_(&queue), caller_(&queue, is_about_to_wait), lock_(submission_mutex()) {}

void OwnCalls::flush(bool may_wait) {
  clear_ended(*queue_, false);
  while (std::optional<Instance::Awaited> awaited = queue_->flush(may_wait))
    wait(std::move(awaited->ended), awaited->deadline);
  if (queue_->unlocked_work.empty()) return;
  UnlockedWork work = std::exchange(queue_->unlocked_work, {});
  const Unlocked unlocked(lock_);
  work.run();
}

void OwnCalls::limit_started() {
  if (queue_->weight() < most_started_weight / 2) queue_->allowed_weight = 0;
  if (queue_->weight() <= std::max(most_started_weight, queue_->allowed_weight)) return;
  clear_ended(*queue_, true);
  for (std::size_t before = queue_->weight(); before > most_started_weight / 2; before = queue_->weight()) {
    const bool has_ended = wait_unless_held_back(queue_->started()[queue_->started().size() / 2].ended);
    clear_ended(*queue_, true);
    if (has_ended || queue_->weight() < before) continue;
    // The view may stay open until this thread has gone on.
    queue_->allowed_weight = 2 * before;
    return;
  }
}

void OwnCalls::wait(std::shared_ptr<Countdown> ended, Clock::time_point deadline) {
  // Async calls may keep all workers until this thread goes on, and so leave a later batch to it.
  const bool must_look_again = call_queues().async_calls().has_unfinished();
  const Unlocked unlocked(lock_);
  caller_.help_until(*ended, deadline);
  while (must_look_again && !ended->is_done() && Clock::now() + time_between_looks < deadline) {
    ended->wait_until(Clock::now() + time_between_looks);
    caller_.help_until(*ended, deadline);
  }
  if (deadline == Clock::time_point::max()) ended->wait();
  else ended->wait_until(deadline);
}

void OwnCalls::help_until(std::shared_ptr<Countdown> ended) {
  const Unlocked unlocked(lock_);
  caller_.help_until(*ended);
}

bool OwnCalls::wait_unless_held_back(std::shared_ptr<Countdown> ended) {
  wait(ended, views_holding_back_calls > 0 ? Clock::now() + longest_wait_behind_a_view : Clock::time_point::max());
  return ended->is_done();
}

void OwnCalls::clear_ended(CallQueue& queue, bool looks_past_the_oldest) {
  RecycledVector<RunningBatch*> ended;
  queue.take_ended(ended, looks_past_the_oldest);
  if (ended.empty()) return;
  {
    // A function's destructor may do anything.
    const Unlocked unlocked(lock_);
    for (RunningBatch* batch : ended) batch->clear();
  }
  for (RunningBatch* batch : ended) batch_workers().recycle(*batch);
}

} // namespace asterism::detail
