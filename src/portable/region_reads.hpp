// Finds in a function's text where it reads the region that is its first parameter.
#pragma once

#include <asterism/detail/recipe.hpp>

#include <optional>

namespace asterism::detail::portable {

using Offsets = std::array<long, max_rank>;

// Nothing if it has no text, if an offset is not a literal, or if it passes the region on.
std::optional<std::vector<Offsets>> reads_of_first_parameter(const FunctionInfo& function);

} // namespace asterism::detail::portable
