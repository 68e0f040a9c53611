// Tells each function from all others, also across programs and builds, so that no two share a model.
#pragma once

#include "perfmodels/stored_model.hpp"

#include <asterism/detail/recipe.hpp>

namespace asterism::detail {

ModelIdentity identity_of(const Recipe& recipe, const Callees& callees);

} // namespace asterism::detail
