// Assembles the OpenCL source of one instance of a skeleton, or of some fused calls, for one shape of device.
#pragma once

#include "src/portable/fused_recipe.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/detail/recipe.hpp>

#include <string>

namespace asterism::detail::portable {

// GPUs want many threads that read side by side. CPUs want few, each with a long loop.
struct KernelShape {
  bool for_gpu;
  bool is_stencil;
  bool is_reproducible;
  std::size_t threads; // of a work-group
  std::size_t batch;   // the elements of one thread in a GPU's map or scan, or the depth of its stencil tile
  std::size_t width;   // of that tile

  auto operator<=>(const KernelShape&) const = default;
};

KernelShape kernel_shape(const Recipe& recipe, const Grid& grid, bool for_gpu, const gpu::Variant& variant,
                         std::size_t most_threads);

// Whether a fold of segments goes by chunks, rather than by whole rows.
bool folds_chunks(const Recipe& recipe, const KernelShape& shape);
// Whether a map sorts its rows by length.
bool sorts_rows(const Recipe& recipe, const KernelShape& shape);
// Of a work-group that folds lines side by side.
std::size_t line_threads(const KernelShape& shape);

std::string assemble_source(const Recipe& recipe, const KernelShape& shape);

KernelShape kernel_shape(const FusedRecipe& fused, bool for_gpu, std::size_t most_threads);
std::string assemble_source(const FusedRecipe& fused, const KernelShape& shape);

} // namespace asterism::detail::portable
