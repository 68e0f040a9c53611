// The shapes of the kernels that are built from source.
#pragma once

#include "src/portable/fused_recipe.hpp"

#include <asterism/codelets/common/kernel_shape.hpp>

namespace asterism::detail::portable {

using gpu::KernelShape;

KernelShape kernel_shape(const Recipe& recipe, const Grid& grid, bool for_gpu, const gpu::Variant& variant,
                         std::size_t most_threads);
KernelShape kernel_shape(const FusedRecipe& fused, bool for_gpu, std::size_t most_threads);

bool has_regions(const Recipe& recipe);
// Whether it is a red-black sweep.
bool has_colours(const Recipe& recipe);
// Of a work-group that folds lines side by side.
unsigned line_threads(const KernelShape& shape);

} // namespace asterism::detail::portable
