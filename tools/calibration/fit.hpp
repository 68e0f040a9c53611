// Finds the weights of a platform model.
#pragma once

#include "perfmodels/platform_model.hpp"

namespace asterism::tools {

// It makes the ratios of predicted to measured time as near to 1 as it can. Weights of which the observations say
// little stay near their guesses, scaled as the others are.
detail::PlatformModel fit(const std::vector<detail::Observation>& observations, std::size_t lanes);

} // namespace asterism::tools
