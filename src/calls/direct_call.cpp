#include "src/calls/direct_call.hpp"

#include "src/calls/task.hpp"
#include "src/runtime/lifetime.hpp"

#include <thread>

namespace asterism::detail {
namespace {

// Without a short wait, one call that became a task would make tasks of all that follow it closely.
constexpr std::chrono::microseconds longest_wait{20};

void release(const Operand& operand) {
  for (const Tile* tile : operand.tiles) starpu_data_release(tile->handle);
  --operand.storage->direct_calls;
}

bool try_to_hold(Operands& operands) {
  std::vector<Operand>& all = operands.all();
  const auto refused = std::ranges::find_if_not(all, [](Operand& operand) {
    if (!operand.storage->try_to_hold(operand.written ? HostAccess::Write : HostAccess::Read)) return false;
    ++operand.storage->direct_calls;
    return true;
  });
  if (refused != all.end()) std::for_each(all.begin(), refused, release);
  return refused == all.end();
}

} // namespace

bool hold_for_direct_call(Operands& operands) {
  if (try_to_hold(operands)) return true;
  for (const auto deadline = Task::Clock::now() + longest_wait;
       tasks_of_running_calls() > 0 && Task::Clock::now() < deadline;) {
    std::this_thread::yield();
    if (try_to_hold(operands)) return true;
  }
  return try_to_hold(operands);
}

void run_directly(const std::shared_ptr<RunningCall>& running, const Operands& operands) {
  const ActingWorker acting;
  ++running->tasks_left;
  Task(running, operands, has_output(running->call) ? Pass::Write : Pass::Fold, 0, running->pieces.size() - 1)
      .run_here();
  std::ranges::for_each(operands.all(), release);
}

} // namespace asterism::detail
