// The CUDA kernels of reproducible calls. nvcc can turn off fused multiply-add only for a whole file, so these are
// built by NVRTC, from the source that OpenCL gets.
#pragma once

#include "src/portable/launch.hpp"

namespace asterism::detail::cuda {

struct UnfusedProgram;

// Only the first success takes time. Throws with the compiler's log.
const UnfusedProgram& build_unfused(const Recipe& recipe, const Grid& grid, int worker);

// For a codelet.
void launch(const UnfusedProgram& program, const portable::Launch& launch);

} // namespace asterism::detail::cuda
