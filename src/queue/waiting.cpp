#include "src/queue/waiting.hpp"

#include "src/queue/own_calls.hpp"
#include "src/runtime/exit_gate.hpp"
#include "src/runtime/world.hpp"

#include <asterism/error.hpp>

#include <ranges>

namespace asterism::detail {
namespace {

constexpr std::size_t most_abandoned_bytes = std::size_t{16} << 20;

// The latest call usually ends last, so the thread is woken once. Returns false at the deadline.
bool wait_for_started(OwnCalls& own, CallQueue& queue, CallNumber up_to,
                      OwnCalls::Clock::time_point deadline = OwnCalls::Clock::time_point::max()) {
  const auto is_awaited = [&](const CallQueue::Started& started) {
    return started.first <= up_to && !started.ended->is_done();
  };
  while (true) {
    const auto started = queue.started() | std::views::reverse;
    const auto latest = std::ranges::find_if(started, is_awaited);
    if (latest == started.end()) break;
    if (deadline != OwnCalls::Clock::time_point::max() && OwnCalls::Clock::now() >= deadline) return false;
    own.wait(latest->ended, deadline);
    own.clear_ended(queue, false);
  }
  own.clear_ended(queue, true);
  return true;
}

void flush_for_a_result(OwnCalls& own) {
  own.flush(true);
  own.queue().note_pause();
}

// Null if all have ended.
std::shared_ptr<Countdown> oldest_started() {
  const CallQueue::Started* oldest = nullptr;
  for (const CallQueue& queue : call_queues().all()) {
    const std::span started = queue.started();
    const auto found = std::ranges::find_if(started, [](const auto& each) { return !each.ended->is_done(); });
    if (found != started.end() && (oldest == nullptr || found->first < oldest->first)) oldest = &*found;
  }
  return oldest != nullptr ? oldest->ended : nullptr;
}

} // namespace

void wait_for_all_calls() {
  OwnCalls own(call_queues().own(), true);
  const CallNumber last = last_call();
  flush_for_a_result(own);
  std::deque<CallQueue>& queues = call_queues().all();
  for (CallQueue& queue : queues) queue.settle();
  wait_for_started(own, own.queue(), last);
  // Other threads may add queues meanwhile.
  for (std::size_t index = 0, count = queues.size(); index < count; ++index) wait_for_started(own, queues[index], last);
}

void wait_for_own_calls() {
  CallQueue* const queue = CallQueues::own_if_any();
  if (queue == nullptr) return;
  const InLibrary inside;
  std::optional<ViewWait> view_wait;
  OwnCalls own(*queue, true);
  if (!queue->blockers.empty()) {
    if (ViewWait::would_never_end(queue->blockers)) throw Error(std::string("a job's call ") + waits_in_a_circle);
    view_wait.emplace(queue->blockers);
  }
  flush_for_a_result(own);
  wait_for_started(own, *queue, last_call());
}

void start_own_calls() { OwnCalls(call_queues().own(), false).flush(true); }

bool wait_for_own_calls(CallNumber up_to, std::chrono::duration<double> patience) {
  start_own_calls();
  OwnCalls own(call_queues().own(), true);
  const auto deadline = OwnCalls::Clock::now() + std::chrono::duration_cast<OwnCalls::Clock::duration>(patience);
  return wait_for_started(own, own.queue(), up_to, deadline);
}

void finish_calls_of(Job& job) {
  try {
    wait_for_own_calls();
  } catch (const Error& error) {
    // Its calls may use its variables, so it cannot end before them.
    end_program(error.what());
  }
  if (job.queue != nullptr) std::exchange(job.queue, nullptr)->has_an_owner = false;
}

void count_as_a_call(std::shared_ptr<Countdown> ended) {
  OwnCalls own(call_queues().own(), false);
  own.clear_ended(own.queue(), false);
  own.queue().add_started({std::move(ended), last_call(), 1});
}

void wait_for_call(std::shared_ptr<Countdown> ended) {
  OwnCalls own(call_queues().own(), true);
  if (!ended->is_done()) own.wait(std::move(ended));
  own.clear_ended(own.queue(), false);
}

void help_with_calls_on(Storage& storage) {
  CallQueue* const queue = CallQueues::own_if_any();
  if (queue == nullptr) return;
  running_machine();
  OwnCalls own(*queue, true);
  if (storage.queue == queue) flush_for_a_result(own);
  const std::shared_ptr<Countdown>& latest = storage.latest_call();
  if (!latest || latest->is_done()) return;
  // A view only sleeps, though async calls may leave no worker. Such a batch waits for nothing that this thread must
  // do.
  const auto is_own_batch = [&](const CallQueue::Started& started) {
    return started.ended == latest && started.batch != nullptr && started.batch->owner() == queue;
  };
  if (call_queues().async_calls().has_unfinished() && !storage.is_spread &&
      std::ranges::any_of(queue->started(), is_own_batch))
    own.wait(latest);
  else own.help_until(latest);
}

void await_latest_call(const std::shared_ptr<Storage>& storage) {
  if (!storage) return;
  const InLibrary inside;
  running_machine();
  OwnCalls own(call_queues().own(), true);
  if (storage->queue != nullptr) storage->queue->settle();
  if (storage->latest_call()) own.wait(storage->latest_call());
}

void hold_back_allocations() {
  CallQueue* const queue = CallQueues::own_if_any();
  if (queue == nullptr) return;
  const InLibrary inside;
  if (!workers_are_running() || on_worker_thread()) return;
  OwnCalls own(*queue, false);
  if (queue->dropped_bytes() > most_abandoned_bytes) own.flush(true);
  while (HostBlock::abandoned_bytes() > most_abandoned_bytes && queue->allowed_weight == 0) {
    const std::shared_ptr<Countdown> oldest = oldest_started();
    if (!oldest || !own.wait_unless_held_back(oldest)) return;
  }
}

} // namespace asterism::detail
