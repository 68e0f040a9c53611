// Shapes that only the kernels in this folder have. Those that they share with cuda/ are in common/gpu_tuning.hpp.
#pragma once

#include <cstddef>

namespace asterism::detail::portable {

// On a GPU: the elements that a thread maps, and those that it loads before it folds them.
inline constexpr std::size_t map_batch = 4;
inline constexpr std::size_t fold_loads = 8;
// Each of these holds all the maps that are fused with the fold.
inline constexpr std::size_t fused_fold_loads = 4;

// On a CPU: the chunks for each core, and the elements that are folded or scanned apart from the running total.
inline constexpr std::size_t chunks_per_core = 8;
inline constexpr std::size_t least_chunk = 256;
inline constexpr std::size_t cpu_block = 4096;
inline constexpr std::size_t lines_of_a_cpu_group = 64;

} // namespace asterism::detail::portable
