// Which calls of a batch have failed: by their own exception, or because they read what a failed call was to write.
#pragma once

#include "src/execute/data_hold.hpp"

namespace asterism::detail {

class BatchFailures {
public:
  // One container of the batch.
  struct Container {
    std::size_t index_in_hold;
    CallNumber acknowledged; // when the batch was made
  };

  // From when the hold has the tiles for this batch. The arguments must last until end().
  void begin(std::span<const Op> ops, const BatchSchedule& schedule, const DataHold& hold,
             std::span<const Container> containers);
  // A call's first failure stands. Any thread may call these two.
  void fail(std::size_t call, std::exception_ptr exception);
  [[nodiscard]] bool has_failed(std::size_t call) { return has_any() && find(call); }
  [[nodiscard]] bool has_any() const { return has_any_.load(std::memory_order_acquire); }
  // Marks what the batch wrote, and tells the callers that wait.
  void end();

private:
  bool find(std::size_t call);
  // Returns each container's mark after the last call.
  std::vector<FailureMark> pass_on();

  std::span<const Op> ops_;
  const BatchSchedule* schedule_ = nullptr;
  const DataHold* hold_ = nullptr;
  std::span<const Container> containers_;
  std::atomic<bool> has_any_ = false;
  std::mutex mutex_;
  std::vector<FailureMark> at_start_;              // of each container. These three are empty while there is none
  std::vector<std::shared_ptr<Failure>> own_;      // of each call
  std::vector<std::shared_ptr<Failure>> of_calls_; // the one that it inherits, or else its own
};

} // namespace asterism::detail
