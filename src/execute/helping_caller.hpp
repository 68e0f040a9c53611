// Lets the thread that makes calls run its own batches on CPUs: a short one is sooner done than handed to a worker, and
// a thread that waits has nothing better to do.
#pragma once

#include "src/execute/running_batch.hpp"

namespace asterism::detail {

// It must end without the submission mutex, since it then runs the batches that it has taken.
class HelpingCaller {
public:
  using Clock = std::chrono::steady_clock;

  // `owner` is that of the thread's batches.
  HelpingCaller(const void* owner, bool is_about_to_wait);
  HelpingCaller(const HelpingCaller&) = delete;
  HelpingCaller& operator=(const HelpingCaller&) = delete;
  ~HelpingCaller();

  // A batch is being started. If this thread is such a caller, it is busy with batches on its core.
  static void note_batch();
  // Whether this thread promises to see the batch through.
  static bool take(RunningBatch& batch);

  // Runs those that it has taken, and then helps with its others. It returns early once none has needed it for a while.
  void help_until(const Countdown& ended, Clock::time_point deadline = Clock::time_point::max());

private:
  void become_present();
  void run_taken();

  const void* owner_;
  bool is_about_to_wait_;
  bool is_present_ = false;
  std::size_t worker_ = LaneRunner::no_worker; // whose lanes it has
  RecycledVector<RunningBatch*> taken_;
  HelpingCaller* outer_;
};

} // namespace asterism::detail
