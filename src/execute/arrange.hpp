// Cuts containers into the tiles that a schedule needs. Both functions need the submission mutex.
#pragma once

#include "schedulers/planner.hpp"
#include "src/record/placement.hpp"

namespace asterism::detail {

// Gives all the container's tiles. One that is only read may be replaced by a copy.
std::span<Tile* const> arrange_tiles(std::shared_ptr<Storage>& storage, const TilingRequest& request, bool is_written,
                                     bool uses_a_device);

// Fills in each operand's tiles.
void arrange_tiles(Operands& operands, const Placement& placement, const Plan& plan);

} // namespace asterism::detail
