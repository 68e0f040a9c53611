// The CUDA kernels that NVRTC builds from the source that OpenCL gets: those of calls that nvcc has not compiled, of
// fused calls, and of reproducible calls, since nvcc can turn off fused multiply-add only for a whole file.
#pragma once

#include "src/portable/cache.hpp"
#include "src/portable/fused_recipe.hpp"
#include "src/portable/launch.hpp"

#include <stop_token>

namespace asterism::detail::cuda {

struct SourceProgram;

// Only the first success takes time. Throws with the compiler's log.
const SourceProgram& build_from_source(const Recipe& recipe, const Grid& grid, int worker);
// Null if it would have to be compiled, and may not be. It throws likewise, and also once `stop` has been asked for.
std::shared_ptr<const SourceProgram> build_fused(const portable::FusedRecipe& fused, int worker,
                                                 portable::Compiling compiling, const std::stop_token& stop);

// For a codelet. With no program, it runs the kernels that nvcc has compiled.
void launch(const SourceProgram* program, const portable::Launch& launch);

} // namespace asterism::detail::cuda
