// The generated part of a program of fused calls. Their shapes, radii and edges are constants in it.
#pragma once

#include "src/portable/fused_recipe.hpp"

#include <string>

namespace asterism::detail::portable {

// Each kernel takes, after those of source.cl: the buffers, a word that is 0, and each member's values and objects.
std::string glue_for(const FusedRecipe& fused);

} // namespace asterism::detail::portable
