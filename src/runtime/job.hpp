// The farm job that a thread is running. Views, waits and failures belong to it as they otherwise do to the thread.
#pragma once

#include "src/runtime/progress.hpp"

#include <asterism/device.hpp>

#include <deque>
#include <optional>

namespace asterism::detail {

// Where a farm was called.
struct Origin {
  StrandId strand;
  const class Job* job; // null outside any farm
};

Origin here();

// It is its thread's current job for as long as it exists.
class Job {
public:
  Job(const Origin& origin, std::optional<Device> device);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  // Null outside any farm.
  static Job* current();

  void add_call(std::shared_ptr<Countdown> ended);
  void wait_for_calls();

  const StrandId id;
  const Origin origin;
  const std::optional<Device> device; // for the calls that name none

private:
  Job* interrupted_;
  std::deque<std::shared_ptr<Countdown>> calls_;
};

// Whether that is this thread or its job, or one that waits for this job to end.
bool waits_for_here(StrandId strand);

// How many jobs are running or waiting for a core.
inline constinit std::atomic<std::size_t> runnable_jobs = 0;

} // namespace asterism::detail
