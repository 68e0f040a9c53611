// What the tasks of one call share.
#pragma once

#include "src/calls/check.hpp"
#include "src/runtime/failure.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/ledger.hpp"

namespace asterism::detail {

class Instance;

struct RunningCall {
  // The first failure stands. Tasks that start after it do nothing but mark their output.
  void fail(std::exception_ptr exception);
  void inherit(const std::shared_ptr<Failure>& failure);
  [[nodiscard]] std::shared_ptr<Failure> failure();

  void end_task();

  Call call; // without its containers, which may go before the tasks do
  Grid grid{};
  Instance* instance = nullptr;
  Account* account = nullptr;
  cpu::Traffic traffic = cpu::Traffic::Cached;
  std::size_t work_per_element = 1;
  std::size_t output_operand = 0;
  std::vector<std::size_t> argument_operands;
  std::vector<CallNumber> acknowledged; // of each operand, when the call was made
  CallTicket ticket;
  std::atomic<std::size_t> tasks_left = 0;

private:
  Awake awake_;
  std::mutex mutex_;
  std::shared_ptr<Failure> failure_;
};

} // namespace asterism::detail
