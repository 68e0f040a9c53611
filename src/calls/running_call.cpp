#include "src/calls/running_call.hpp"

namespace asterism::detail {

void RunningCall::fail(std::exception_ptr exception) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = record_failure(std::move(exception), ticket.number);
}

void RunningCall::inherit(const std::shared_ptr<Failure>& failure) {
  const std::lock_guard lock(mutex_);
  if (failure_) return;
  failure_ = failure;
  record_inheritance(failure, ticket.number);
}

std::shared_ptr<Failure> RunningCall::failure() {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void RunningCall::end_task() {
  if (--tasks_left > 0) return;
  // The user's function goes first, so that what it captured is released by the time a wait returns.
  call.body.reset();
  end_call(ticket);
}

} // namespace asterism::detail
