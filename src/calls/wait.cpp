// The public functions that wait for all calls.
#include "src/cluster/jobs_in_flight.hpp"
#include "src/cluster/step.hpp"
#include "src/memory/storage.hpp"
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

CallNumber wait_for_calls_so_far() {
  const InLibrary inside;
  running_machine();
  if (is_collective()) JobsInFlight::finish_all();
  const CallNumber last = last_call();
  if (Storage::a_call_waits_for_this_thread())
    throw Error("a call from another thread waits for a host view that this thread has open; close it before waiting");
  if (Job::current() != nullptr) wait_for_own_calls();
  else wait_for_all_calls();
  return last;
}

} // namespace
} // namespace detail

void wait() {
  detail::rethrow_oldest_unseen(detail::wait_for_calls_so_far());
  if (detail::is_collective()) detail::meet("wait()");
}

Report report() {
  detail::wait_for_calls_so_far();
  return detail::report_so_far();
}

} // namespace asterism
