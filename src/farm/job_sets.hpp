#pragma once

#include <asterism/detail/job_set.hpp>

namespace asterism::detail {

// Its jobs run on this rank.
std::unique_ptr<JobSet> make_local_job_set(const FarmOptions& options);

// The most jobs in flight for each core, unless the user says. It is above 1 so that the cores have work while jobs
// wait for a device.
inline constexpr std::size_t default_jobs_for_each_core = 2;

} // namespace asterism::detail
