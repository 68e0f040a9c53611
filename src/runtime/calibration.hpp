// Finds the platform models that belong to this machine.
#pragma once

#include "src/runtime/machine.hpp"

namespace asterism::detail {

// Gives each team its identity, and its calibration or the reason why it has none. StarPU must be running.
void find_calibrations(Machine& machine);

} // namespace asterism::detail
