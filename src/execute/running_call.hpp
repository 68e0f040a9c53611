// What the tasks of one call share.
#pragma once

#include "src/plan/call_schedule.hpp"
#include "src/runtime/failure.hpp"
#include "src/runtime/idle.hpp"

#include <starpu.h>

namespace asterism::detail {

struct RunningCall {
  // The op's containers stay behind: they may go before its tasks do.
  RunningCall(Op& started, CallSchedule& schedule);

  // The first failure stands. Tasks that start after it do nothing but mark their output.
  void fail(std::exception_ptr exception);
  void inherit(const std::shared_ptr<Failure>& failure);
  [[nodiscard]] std::shared_ptr<Failure> failure();
  // For the tiles that it has written. It is empty unless the call has failed.
  [[nodiscard]] FailureMark mark();

  void end_task();
  // Once no task is left.
  void end();

  Meter meter;
  Op op;
  const Signature& signature;
  Cut pieces;
  cpu::Traffic traffic;
  bool writes_back = false; // a device's results start for the host at once

  std::vector<CallNumber> acknowledged; // of each operand, when the call was made
  std::shared_ptr<Countdown> ended = std::make_shared<Countdown>(1);
  // It starts with one for the submitter, so that the call cannot end before its last task has been made.
  std::atomic<std::size_t> tasks_left = 1;
  Awake awake;

private:
  std::mutex mutex_;
  std::shared_ptr<Failure> failure_;
  std::atomic<bool> has_failed_ = false; // spares the mutex
};

} // namespace asterism::detail
