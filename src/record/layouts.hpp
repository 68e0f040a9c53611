// Checks the settings of regions and pools, and turns them into what a kernel reads.
#pragma once

#include "src/record/check.hpp"

namespace asterism::detail {

// Fills in one argument's layout, and adds what that means for the whole call to the geometry.
void lay_out(Call& call, std::size_t index, Geometry& geometry);

} // namespace asterism::detail
