// The CUDA kernels that NVRTC builds from the source that OpenCL gets: those of translated functions, and those of
// reproducible calls, since nvcc can turn off fused multiply-add only for a whole file.
#pragma once

#include "src/portable/launch.hpp"

namespace asterism::detail::cuda {

struct SourceProgram;

// Only the first success takes time. Throws with the compiler's log.
const SourceProgram& build_from_source(const Recipe& recipe, const Grid& grid, int worker);

// For a codelet.
void launch(const SourceProgram& program, const portable::Launch& launch);

} // namespace asterism::detail::cuda
