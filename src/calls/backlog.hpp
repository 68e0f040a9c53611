// What the jobs of farms have given the devices to do. A job's calls wait for each other, so a device takes the jobs in
// turn, and a new call waits for about one call of each other job. Both functions need the submission mutex.
#pragma once

#include "src/runtime/progress.hpp"

namespace asterism::detail {

void add_to_backlog(const CallTicket& call, unsigned node, double seconds);

// In seconds, of jobs other than that one.
double backlog_of(unsigned node, CallerId job);

} // namespace asterism::detail
