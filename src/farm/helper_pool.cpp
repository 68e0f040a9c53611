#include "src/farm/helper_pool.hpp"

#include "src/memory/storage.hpp"
#include "src/queue/waiting.hpp"
#include "src/runtime/affinity.hpp"
#include "src/runtime/failure.hpp"
#include "src/trace/recorder.hpp"

#include <ranges>
#include <thread>

namespace asterism::detail {
namespace {

constexpr std::size_t most_helpers_for_each_core = 8;
// Each that finds a job calls further ones.
constexpr std::size_t most_seeking_helpers = 3;
constexpr std::chrono::seconds helper_idle_time{1};

std::exception_ptr run_to_its_end(const JobQueue& set, const std::function<void()>& function) {
  const auto began = std::chrono::steady_clock::now();
  const trace::OwnTask traced(set.account->name());
  Job job(set.origin, set.device);
  std::exception_ptr exception;
  try {
    function();
  } catch (...) {
    exception = std::current_exception();
  }
  Storage::hand_over_views(job);
  finish_calls_of(job);
  const std::exception_ptr of_a_call = take_failures_of(job.id);
  set.account->add_tasks(Device::Cpu, 1, 1,
                         std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  return exception ? exception : of_a_call;
}

} // namespace

void HelperPool::enter(JobQueue& set) { sets_.push_back(&set); }

void HelperPool::leave(JobQueue& set) {
  std::erase(sets_, &set);
  note_change();
}

void HelperPool::note_change() {
  std::size_t startable = 0;
  std::size_t runnable = 0;
  std::size_t callers = 0;
  for (const JobQueue* set : sets_) {
    startable += set->startable();
    runnable += set->foreseen();
    callers += set->origin.job != nullptr ? 1 : 0;
  }
  runnable_jobs = runnable - std::min(runnable, callers);
  while (seeking_ < std::min(startable, most_seeking_helpers) && call_helper()) ++seeking_;
}

void HelperPool::run_next(JobQueue& set, Lock& lock) {
  JobQueue::Entry& entry = set.entries[set.started++];
  ++set.running;
  note_change();
  lock.unlock();
  std::exception_ptr exception = run_to_its_end(set, entry.job);
  lock.lock();
  set.is_stopped |= exception != nullptr;
  entry.exception = std::move(exception);
  entry.has_ended = true;
  --set.running;
  if (set.entries.front().has_ended || set.running == 0 || !has_help_coming()) set.job_ended.notify_one();
}

bool HelperPool::call_helper() {
  if (idle_ > 0) {
    --idle_;
    ++calls_for_help_;
    called_.notify_one();
    return true;
  }
  if (helpers_ >= most_helpers_for_each_core * cores::count()) return false;
  try {
    std::thread([this] {
      const OnAllCores on_all_cores;
      help();
    }).detach();
  } catch (const std::system_error&) {
    return false; // the callers then run their jobs themselves
  }
  ++helpers_;
  return true;
}

// The innermost, so that few jobs are in flight.
JobQueue* HelperPool::set_with_a_job() {
  const auto newest_first = std::views::reverse(sets_);
  const auto found = std::ranges::find_if(newest_first, [](const JobQueue* set) { return set->startable() > 0; });
  return found != newest_first.end() ? *found : nullptr;
}

void HelperPool::help() {
  while (true) {
    cores::take(cores::Claim::NewJob);
    Lock lock(mutex_);
    --seeking_;
    for (JobQueue* set = set_with_a_job(); set != nullptr; set = cores::is_wanted() ? nullptr : set_with_a_job())
      run_next(*set, lock);
    cores::give_back();
    ++idle_;
    note_change();
    if (!called_.wait_for(lock, helper_idle_time, [&] { return calls_for_help_ > 0; })) {
      --idle_;
      --helpers_;
      return;
    }
    --calls_for_help_;
  }
}

} // namespace asterism::detail
