// Assembles the OpenCL source of one instance of a skeleton, or of some fused calls, for one shape of device.
#pragma once

#include "src/portable/shapes.hpp"

#include <string>

namespace asterism::detail::portable {

std::string assemble_source(const Recipe& recipe, const KernelShape& shape);
std::string assemble_source(const FusedRecipe& fused, const KernelShape& shape);

} // namespace asterism::detail::portable
