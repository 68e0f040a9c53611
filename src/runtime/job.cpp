#include "src/runtime/job.hpp"

#include <utility>

namespace asterism::detail {
namespace {

constinit std::atomic<CallerId> last_caller = 0;
constinit std::atomic<std::uint64_t> last_view = 0;
constinit thread_local CallerId thread_caller = 0;
constinit thread_local Job* current_job = nullptr;

} // namespace

Origin here() {
  if (current_job != nullptr) return {current_job->id, current_job, last_view};
  if (thread_caller == 0) thread_caller = ++last_caller;
  return {thread_caller, nullptr, last_view};
}

Job::Job(const Origin& called_from, std::optional<Device> kind)
    : id(++last_caller), origin(called_from), device(kind || origin.job == nullptr ? kind : origin.job->device),
      interrupted_(std::exchange(current_job, this)) {}

Job::~Job() { current_job = interrupted_; }

Job* Job::current() { return current_job; }

ViewOwner own_a_view() {
  if (current_job != nullptr) current_job->has_opened_a_view = true;
  return {here().caller, ++last_view};
}

bool waits_for(Origin place, const ViewOwner& owner) {
  while (place.caller != owner.caller && place.job != nullptr) place = place.job->origin;
  return place.caller == owner.caller && owner.number <= place.views;
}

} // namespace asterism::detail
