// Runs a call whose tasks are made as it goes.
#pragma once

#include "src/execute/running_call.hpp"

namespace asterism::detail {

// The tiles must have been arranged for the plan's grains. Needs the submission mutex.
void submit_dealt(const std::shared_ptr<RunningCall>& running, Operands operands, const Placement& placement,
                  Plan plan);

} // namespace asterism::detail
