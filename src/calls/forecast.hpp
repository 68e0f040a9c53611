// What the platform model expects of a call, for the teams that have no history of it.
#pragma once

#include "src/calls/running_call.hpp"

namespace asterism::detail {

// Gives a predicted curve to all of those teams or to none, and tells the call's account. Needs the submission mutex.
void forecast(const RunningCall& running, const Placement& placement, Situation& situation);

} // namespace asterism::detail
