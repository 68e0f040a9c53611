// The calls of one thread or one job: those that wait to be started as a batch, and those that have been.
#pragma once

#include "src/execute/dispatch.hpp"
#include "src/execute/running_batch.hpp"
#include "src/queue/async_calls.hpp"

#include <deque>

namespace asterism::detail {

// Everything here needs the submission mutex, unless it says otherwise.
class CallQueue final : public PendingCalls {
public:
  struct Started {
    std::shared_ptr<Countdown> ended;
    CallNumber first;
    std::size_t weight;            // for the memory that it takes, in tasks
    RunningBatch* batch = nullptr; // unless it is one call that has become tasks
  };

  [[nodiscard]] bool empty() const { return ops_.empty(); }
  // Whether the ops so far make a batch that this one should not join.
  [[nodiscard]] bool ends_before(const Op& op) const;
  void push(Op&& op);

  // Starts the ops. With `may_put_off`, it stops at one that should not be planned before an earlier call has been
  // timed, and returns that call.
  std::optional<Instance::Awaited> flush(bool may_put_off) noexcept;
  void settle() noexcept override { flush(false); }
  // The next batch is the first of a new run of calls.
  void note_pause() { has_filled_a_batch_ = false; }
  // Of containers that only the queue still owns.
  [[nodiscard]] std::size_t dropped_bytes() const;

  void add_started(Started started);
  // Oldest first. Some may have ended.
  [[nodiscard]] std::span<const Started> started() const { return std::span(started_).subspan(first_started_); }
  [[nodiscard]] std::size_t weight() const { return weight_; }
  // Forgets what has ended, and hands its batches over. Without `looks_past_the_oldest`, it stops at one that has not.
  void take_ended(RecycledVector<RunningBatch*>& batches, bool looks_past_the_oldest);

  UnlockedWork unlocked_work;     // for its owner
  std::size_t allowed_weight = 0; // beyond the usual, while calls wait for a view
  Storage::Blockers blockers;     // of its calls
  int ticks_waited = 0;           // see Flusher
  bool has_a_long_call = false;
  // These two need no mutex.
  std::atomic<bool> is_recording_a_new_call = false;
  std::atomic<bool> has_an_owner = false;

private:
  // Returns how many of them it has started.
  std::size_t start(std::span<Op> ops, std::optional<Instance::Awaited>* put_off_for);

  std::vector<Op> ops_;
  bool has_filled_a_batch_ = false;
  std::vector<Started> started_;
  std::size_t first_started_ = 0;
  std::size_t weight_ = 0;
};

// A queue outlives its owner, and may then get another.
class CallQueues {
public:
  // That of this thread's job, or else of the thread. It takes the submission mutex the first time.
  CallQueue& own();
  // Null if it has made no call.
  static CallQueue* own_if_any();

  [[nodiscard]] std::deque<CallQueue>& all() { return all_; }
  [[nodiscard]] AsyncCalls& async_calls() { return async_calls_; }

private:
  CallQueue& adopt();

  std::deque<CallQueue> all_;
  AsyncCalls async_calls_;
};

CallQueues& call_queues();

} // namespace asterism::detail
