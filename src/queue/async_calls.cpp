#include "src/queue/async_calls.hpp"

namespace asterism::detail {

void AsyncCalls::add(CallNumber call, std::shared_ptr<Countdown> ended) {
  if (unfinished_.size() >= next_pruning_) {
    std::erase_if(unfinished_, [](const Unfinished& each) { return each.ended->is_done(); });
    next_pruning_ = 2 * unfinished_.size() + 1;
  }
  unfinished_.insert(std::ranges::upper_bound(unfinished_, call, {}, &Unfinished::call), {call, std::move(ended)});
}

bool AsyncCalls::has_unfinished() {
  while (!unfinished_.empty() && unfinished_.front().ended->is_done()) unfinished_.pop_front();
  return !unfinished_.empty();
}

bool AsyncCalls::may_hold_back(const Op& op) {
  CallNumber latest = 0;
  for (const std::shared_ptr<Storage>& storage : op.containers) latest = std::max(latest, storage->latest_async_call);
  if (latest == 0 || !has_unfinished() || unfinished_.front().call > latest) return false;
  for (const std::shared_ptr<Storage>& storage : op.containers) storage->latest_async_call = latest;
  return true;
}

} // namespace asterism::detail
