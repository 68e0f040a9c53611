// The farm job that a thread is running. Views, waits and failures belong to it as they otherwise do to the thread.
#pragma once

#include "src/runtime/progress.hpp"

#include <asterism/device.hpp>

#include <optional>

namespace asterism::detail {

// Where a farm was called.
struct Origin {
  CallerId caller;
  const class Job* job; // null outside any farm
  std::uint64_t views;  // how many had been opened by then, on any thread
};

Origin here();

// It is its thread's current job for as long as it exists.
class Job {
public:
  Job(const Origin& called_from, std::optional<Device> kind);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  // Null outside any farm.
  static Job* current();

  const CallerId id;
  const Origin origin;
  const std::optional<Device> device; // for the calls that name none
  bool has_opened_a_view = false;
  class CallQueue* queue = nullptr; // from its first call on

private:
  Job* interrupted_;
};

// Who has a view open, and its number in the order of all views.
struct ViewOwner {
  CallerId caller;
  std::uint64_t number;
};

ViewOwner own_a_view();

// Whether the owner is the thread or job at that place, or one that had the view when it called the job's farm.
bool waits_for(Origin place, const ViewOwner& owner);

// How many jobs are running or waiting for a core.
inline constinit std::atomic<std::size_t> runnable_jobs = 0;

} // namespace asterism::detail
