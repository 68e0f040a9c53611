// One trace of all ranks.
#pragma once

#include "src/runtime/machine.hpp"

namespace asterism::detail {

// All ranks call both. If any has ASTERISM_TRACE all are traced, and the first that has it writes the file.
void begin_joint_trace(const Machine& machine);
// No call may be running.
void end_joint_trace();

} // namespace asterism::detail
