// The unfinished `.async()` calls. Those may wait for anything, so a call that depends on one must not be batched with
// calls that do not.
#pragma once

#include "src/record/op.hpp"

#include <deque>

namespace asterism::detail {

// Everything here needs the submission mutex.
class AsyncCalls {
public:
  void add(CallNumber call, std::shared_ptr<Countdown> ended);
  [[nodiscard]] bool has_unfinished();
  // It errs toward true. Notes that later calls on the op's containers depend on the same ones.
  [[nodiscard]] bool may_hold_back(const Op& op);

private:
  struct Unfinished {
    CallNumber call;
    std::shared_ptr<Countdown> ended;
  };

  std::deque<Unfinished> unfinished_; // oldest first
  std::size_t next_pruning_ = 0;
};

} // namespace asterism::detail
