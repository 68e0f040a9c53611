// Brings CPU workers to the batches that are ready. Each comes as one StarPU task, which takes part in whatever batches
// there are, and lingers for a moment in case another follows.
#pragma once

#include "src/execute/running_batch.hpp"

#include <starpu.h>

#include <deque>

namespace asterism::detail {

class BatchWorkers {
public:
  void start(const Machine& machine);
  // All batches must have ended.
  void stop();

  // A batch's memory is used again but never freed, since a worker may look at it late. These two need the submission
  // mutex.
  RunningBatch& new_batch();
  void recycle(RunningBatch& batch) { spare_.push_back(&batch); }

  // `has_a_thread` if one has promised to see it through.
  void offer(RunningBatch& batch, bool has_a_thread);
  // More of an offered batch has become ready, by no doing of its workers.
  void offer_again(std::size_t lanes);
  void withdraw(RunningBatch& batch);
  // While messages hold up a batch, a thread that waits for it stays to help.
  void expect_an_offer() { ++expected_offers_; }
  void stop_expecting_an_offer() { --expected_offers_; }
  [[nodiscard]] bool has_offers() const { return offers_ > 0 || expected_offers_ > 0; }
  // Calls those that the offered batches can use and that are not there.
  void call_missing();
  void call(std::size_t lanes, bool needs_one);

  // Works on the offered batches of that owner, or on all if it is null. Returns whether it ran any part.
  bool work(std::size_t worker, const void* owner, const std::function<bool()>& must_stop);
  [[nodiscard]] bool is_present(std::size_t worker) const;

  // With a worker on every core, the program's thread shares one. It takes that worker's lanes, and the worker stays
  // away, unless it is the only one. Otherwise each would keep the other from the core. Returns that worker, or
  // LaneRunner::no_worker.
  std::size_t replace_worker_on_this_core();
  void begin_helping() { ++helping_callers_; }
  void end_helping() { --helping_callers_; }
  // Lets the worker return, unless the program's thread has been here since the last time.
  void forget_idle_caller();
  // For one that is about to sleep.
  void forget_caller();

private:
  enum class State : std::uint8_t { Away, Called, Present };

  struct Pooled {
    RunningBatch batch;
    Pooled* next = nullptr;
  };

  void for_each_offer(const auto& visit);
  [[nodiscard]] std::size_t offered_lanes();
  void submit(std::size_t worker);
  void serve(std::size_t worker);

  const Team* cpus_ = nullptr;
  std::vector<std::atomic<State>> states_;
  std::vector<std::atomic<int>> cores_; // on which each worker last ran
  std::deque<Pooled> pool_;
  std::atomic<Pooled*> newest_ = nullptr;
  std::vector<RunningBatch*> spare_;

  alignas(64) std::atomic<std::size_t> offers_ = 0;
  std::atomic<std::uint64_t> offers_so_far_ = 0;
  std::atomic<RunningBatch*> latest_offer_ = nullptr;

  alignas(64) std::atomic<std::size_t> replaced_ = LaneRunner::no_worker;
  alignas(64) std::atomic<int> helping_callers_ = 0;
  std::atomic<std::size_t> expected_offers_ = 0;
  alignas(64) std::atomic<bool> caller_was_here_ = false;
};

BatchWorkers& batch_workers();

} // namespace asterism::detail
