#include "src/execute/helping_caller.hpp"

#include "schedulers/cores.hpp"
#include "schedulers/tuning.hpp"
#include "src/execute/batch_workers.hpp"
#include "src/runtime/idle.hpp"

#include <thread>

namespace asterism::detail {
namespace {

constexpr std::chrono::microseconds longest_idle_help{500};

constinit thread_local HelpingCaller* current_caller = nullptr;

} // namespace

HelpingCaller::HelpingCaller(const void* owner, bool is_about_to_wait)
    : owner_(owner), is_about_to_wait_(is_about_to_wait), outer_(std::exchange(current_caller, this)) {}

HelpingCaller::~HelpingCaller() {
  current_caller = outer_;
  run_taken();
  if (is_present_) batch_workers().end_helping();
}

bool HelpingCaller::take(RunningBatch& batch) {
  HelpingCaller* const caller = current_caller;
  if (caller == nullptr || caller->owner_ != batch.owner()) return false;
  const BatchSchedule& schedule = batch.schedule();
  // A job that is wrong about its calls holds up no other.
  const bool takes = caller->is_about_to_wait_ || Job::current() != nullptr ||
                     (!schedule.is_guessed && schedule.seconds < tuning::longest_batch_before_going_on);
  if (takes) caller->taken_.push_back(&batch);
  if (takes && schedule.lanes->lanes > 1) caller->become_present();
  return takes;
}

void HelpingCaller::note_batch() {
  if (current_caller != nullptr) batch_workers().replace_worker_on_this_core();
}

void HelpingCaller::become_present() {
  worker_ = batch_workers().replace_worker_on_this_core();
  if (Job::current() == nullptr && !std::exchange(is_present_, true)) batch_workers().begin_helping();
}

void HelpingCaller::run_taken() {
  for (RunningBatch* batch : taken_) {
    LaneRunner& lanes = batch->lanes();
    const std::size_t count = batch->schedule().lanes->lanes;
    // In a farm, cores come free as jobs end.
    const std::function<bool()> call_for_help = [count] {
      if (count > 1 && cores::are_rationed()) batch_workers().call(count, false);
      return false;
    };
    for (lanes.work(worker_, call_for_help); !lanes.have_ended(); lanes.work(worker_, call_for_help)) {
      std::this_thread::yield();
      become_present();
    }
    batch->finish_on_cpus();
  }
  taken_.clear();
}

void HelpingCaller::help_until(const Countdown& ended, Clock::time_point deadline) {
  run_taken();
  BatchWorkers& workers = batch_workers();
  if (ended.is_done() || !workers.has_offers()) return;
  const std::function<bool()> has_ended = [&] { return ended.is_done(); };
  for (Clock::time_point worked = Clock::now(); !ended.is_done();) {
    become_present();
    const bool has_worked = workers.work(worker_, owner_, has_ended);
    if (ended.is_done()) break;
    const Clock::time_point now = Clock::now();
    if (has_worked) worked = now;
    else if (cores::are_rationed() || now - worked > longest_idle_help) break;
    else std::this_thread::yield();
    if (now > deadline) break;
  }
  if (!ended.is_done()) workers.forget_caller();
  // It may have left parts behind that no worker has seen.
  workers.call_missing();
}

} // namespace asterism::detail
