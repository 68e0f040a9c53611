// Cuts a call's containers into the tiles that its plan needs.
#pragma once

#include "schedulers/planner.hpp"
#include "src/calls/placement.hpp"

namespace asterism::detail {

// Fills in each operand's tiles. Needs the submission mutex.
void arrange_tiles(Operands& operands, const Placement& placement, const Plan& plan);

} // namespace asterism::detail
