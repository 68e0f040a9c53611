// Shapes that only the kernels from source have. Those that nvcc's have too are in common/kernel_shape.hpp.
#pragma once

#include <cstddef>

namespace asterism::detail::portable {

// On a GPU: the elements that a thread maps, and those that it loads before it folds them.
inline constexpr unsigned map_batch = 4;
inline constexpr unsigned fold_loads = 8;
// Each of these holds all the maps that are fused with the fold.
inline constexpr unsigned fused_fold_loads = 4;

// On a CPU: the chunks for each core, and the elements that are folded or scanned apart from the running total.
inline constexpr std::size_t chunks_per_core = 8;
inline constexpr std::size_t least_chunk = 256;
inline constexpr std::size_t cpu_block = 4096;
inline constexpr unsigned lines_of_a_cpu_group = 64;

} // namespace asterism::detail::portable
