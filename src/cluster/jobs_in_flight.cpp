#include "src/cluster/jobs_in_flight.hpp"

#include "src/cluster/spread.hpp"
#include "src/runtime/world.hpp"

#include <utility>

namespace asterism::detail {
namespace {

constinit JobsInFlight* innermost = nullptr;

} // namespace

JobsInFlight::JobsInFlight(std::function<void()> finish)
    : finish_(std::move(finish)), outer_(std::exchange(innermost, this)) {}

JobsInFlight::~JobsInFlight() { innermost = outer_; }

void JobsInFlight::note_new_jobs() { latest_container_ = Spread::latest_number(); }

void JobsInFlight::hold_round(const std::function<void()>& round) try {
  JobsInFlight* const hidden = std::exchange(innermost, nullptr);
  round();
  innermost = hidden;
} catch (...) {
  end_job(std::current_exception());
}

bool JobsInFlight::may_exist() { return innermost != nullptr; }

bool JobsInFlight::may_use(std::uint64_t container) {
  for (const JobsInFlight* farm = innermost; farm != nullptr; farm = farm->outer_)
    if (container <= farm->latest_container_) return true;
  return false;
}

void JobsInFlight::finish_all() {
  for (JobsInFlight* farm = innermost; farm != nullptr; farm = farm->outer_) {
    farm->finish_();
    farm->latest_container_ = 0;
  }
}

} // namespace asterism::detail
