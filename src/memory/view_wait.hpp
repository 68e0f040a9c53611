// Finds the waits for host views that could never end.
#pragma once

#include "src/memory/storage.hpp"

namespace asterism::detail {

// While it exists, its thread or job waits for those views to close, and so can close none of its own.
class ViewWait {
public:
  // Needs the submission mutex, which the destructor takes by itself.
  explicit ViewWait(Storage::Blockers views);
  ViewWait(const ViewWait&) = delete;
  ViewWait& operator=(const ViewWait&) = delete;
  ~ViewWait();

  // Whether one of the views is this thread's, or that of a thread which waits for one of this thread's, if only
  // through other threads. Needs the submission mutex.
  static bool would_never_end(const Storage::Blockers& views);

private:
  Origin waiter_ = here();
  Storage::Blockers views_;
};

// The end of the message for such a wait.
inline constexpr const char* waits_in_a_circle =
    "would wait for another thread's call or view, which waits for a view that this thread has open; close that first";

} // namespace asterism::detail
