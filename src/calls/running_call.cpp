#include "src/calls/running_call.hpp"

#include "src/calls/instance.hpp"

namespace asterism::detail {

RunningCall::RunningCall(Call made, const Geometry& geometry, Instance& of, const Placement& placement,
                         const Machine& running_on)
    : call(std::move(made)), grid(geometry.grid), places(geometry.places), machine(&running_on), instance(&of),
      meter(of, placement),
      account(
          &account_named(call.options.name.empty() ? call.skeleton + instance->function_names() : call.options.name)) {}

void RunningCall::fail(std::exception_ptr exception) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = record_failure(std::move(exception), ticket);
  has_failed_ = true;
}

void RunningCall::inherit(const std::shared_ptr<Failure>& failure) {
  const std::lock_guard lock(mutex_);
  if (failure_) return;
  failure_ = failure;
  has_failed_ = true;
  record_inheritance(failure, ticket);
}

std::shared_ptr<Failure> RunningCall::failure() {
  if (!has_failed_) return nullptr;
  const std::lock_guard lock(mutex_);
  return failure_;
}

void RunningCall::end_task() {
  if (--tasks_left > 0) return;
  meter.finish(account->name(), failure() != nullptr);
  // The user's function goes first, so that what it captured is released by the time a wait returns.
  call.body.reset();
  for (Argument& argument : call.arguments) argument.function.reset();
  end_call(ticket);
}

} // namespace asterism::detail
