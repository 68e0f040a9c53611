#include "src/execute/running_call.hpp"

namespace asterism::detail {

RunningCall::RunningCall(Op& started, CallSchedule& schedule)
    : meter(started), op(std::move(started)), signature(*op.signature), pieces(std::move(schedule.plan.pieces)),
      traffic(schedule.traffic) {
  meter.start(schedule.plan, std::move(schedule.situation));
  for (const std::shared_ptr<Storage>& storage : op.containers) acknowledged.push_back(storage->acknowledged);
  op.containers.clear();
  op.body->expect_pieces(pieces.size() - 1);
}

void RunningCall::fail(std::exception_ptr exception) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = record_failure(std::move(exception), op.id, signature.account->name());
  has_failed_ = true;
}

void RunningCall::inherit(const std::shared_ptr<Failure>& failure) {
  const std::lock_guard lock(mutex_);
  if (failure_) return;
  failure_ = failure;
  has_failed_ = true;
  record_inheritance(failure, op.id);
}

std::shared_ptr<Failure> RunningCall::failure() {
  if (!has_failed_) return nullptr;
  const std::lock_guard lock(mutex_);
  return failure_;
}

FailureMark RunningCall::mark() { return has_failed_ ? FailureMark{failure(), op.id.number} : FailureMark{}; }

void RunningCall::end_task() {
  if (--tasks_left == 0) end();
}

void RunningCall::end() {
  meter.finish(failure() != nullptr);
  if (op.result != nullptr) op.result->failure = failure();
  // The user's function goes first, so that what it captured is released by the time a wait returns.
  op.body.reset();
  op.objects.clear();
  ended->count_down();
}

} // namespace asterism::detail
