// The public functions that wait for all calls.
#include "src/cluster/balance.hpp"
#include "src/cluster/collectives.hpp"
#include "src/cluster/jobs_in_flight.hpp"
#include "src/memory/view_wait.hpp"
#include "src/queue/waiting.hpp"
#include "src/running.hpp"
#include "src/runtime/exit_gate.hpp"
#include "src/runtime/job.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>
#include <asterism/wait.hpp>

namespace asterism {
namespace detail {
namespace {

void check_blocked_calls(std::optional<ViewWait>& view_wait) {
  const std::lock_guard lock(submission_mutex());
  Storage::Blockers views = Storage::blockers_of_all_calls();
  if (ViewWait::would_never_end(views))
    throw Error("a call from another thread waits for a host view that this thread has open; close it before waiting");
  view_wait.emplace(std::move(views));
}

CallNumber wait_for_calls_so_far() {
  const InLibrary inside;
  running_machine();
  if (is_collective()) JobsInFlight::finish_all();
  const CallNumber last = last_call();
  std::optional<ViewWait> view_wait;
  if (Job::current() == nullptr && views_holding_back_calls > 0) check_blocked_calls(view_wait);
  if (Job::current() != nullptr) wait_for_own_calls();
  else wait_for_all_calls();
  return last;
}

} // namespace
} // namespace detail

void wait() {
  detail::rethrow_oldest_unseen(detail::wait_for_calls_so_far());
  if (!detail::is_collective()) return;
  detail::Balance::compare_at_a_wait();
  detail::meet("wait()");
}

Report report() {
  detail::wait_for_calls_so_far();
  return detail::report_so_far();
}

} // namespace asterism
