// What the tasks of one call share.
#pragma once

#include "src/calls/check.hpp"
#include "src/calls/meter.hpp"
#include "src/runtime/failure.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/ledger.hpp"

#include <starpu.h>

namespace asterism::detail {

struct RunningCall {
  RunningCall(Call made, const Geometry& geometry, Instance& of, const Placement& placement, const Machine& running_on);

  // The first failure stands. Tasks that start after it do nothing but mark their output.
  void fail(std::exception_ptr exception);
  void inherit(const std::shared_ptr<Failure>& failure);
  [[nodiscard]] std::shared_ptr<Failure> failure();

  void end_task();

  Call call; // without its containers, once it has tasks: they may go before those do
  Grid grid;
  Places places;
  const Machine* machine;
  Instance* instance;
  Meter meter;
  Account* account;
  Cut pieces;
  cpu::Traffic traffic = cpu::Traffic::Cached;
  bool writes_back = false; // a device's results start for the host at once

  std::vector<std::size_t> argument_operands;
  std::vector<CallNumber> acknowledged; // of each operand, when the call was made
  CallTicket ticket;
  std::atomic<std::size_t> tasks_left = 0;
  bool is_ranks_share = false;
  // These two are of a scan on several ranks. Its caller waits for the folds, and submits the step once it has a carry.
  std::shared_ptr<Countdown> folded;
  starpu_task* carry_step = nullptr;
  std::optional<Awake> awake; // unless it needs no worker

private:
  std::mutex mutex_;
  std::shared_ptr<Failure> failure_;
  std::atomic<bool> has_failed_ = false; // spares the mutex
};

} // namespace asterism::detail
