// Loop shapes for CPUs. They fix the order of rounding, so they must not depend on the number of workers.
#pragma once

#include <cstddef>

namespace asterism::detail::cpu {

// A reduction folds blocks of this many elements and joins them pairwise, which keeps float sums accurate.
inline constexpr std::size_t fold_block = 16384;
inline constexpr std::size_t scan_block = 4096;

inline constexpr std::size_t cache_line = 64;
inline constexpr std::size_t prefetch_distance = 2048;
inline constexpr std::size_t strip_bytes = 512;
// A stencil's line ends go through the cache, and on shorter lines cost more than the rest saves.
inline constexpr std::size_t least_streamed_line = 4 * strip_bytes;

enum class Traffic {
  Cached,     // the output may well stay in the cache for the next call
  Prefetched, // it is too large for that, but a scan reads it as well
  Streamed,   // it is too large, and only written
};

// Of the output, in a patch of short lines.
inline constexpr std::size_t patch_bytes = 8192;

// A stencil's function may be costly and not vectorised, so only one cell in so many may be computed twice.
inline constexpr std::size_t cells_for_each_repeated = 6;

// For the input of a box of cells at an edge.
inline constexpr std::size_t window_bytes = std::size_t{64} << 10;
inline constexpr long shortest_window = 32; // in cells, where a box must be cut
// A block of lines should still be in the cache when its edges follow its interior.
inline constexpr std::size_t bytes_of_a_2d_block = std::size_t{128} << 10;
inline constexpr long planes_of_a_3d_block = 16;
// A line with a shorter interior is all taken as ends.
inline constexpr long least_interior_of_a_line = 8;

// What a stencil expects to stay in one core's cache.
inline constexpr std::size_t stencil_cache_bytes = std::size_t{512} << 10;

// Independent accumulators of a commutative reduction: four AVX-512 registers.
inline constexpr std::size_t lane_bytes = 256;

// The lines that are folded side by side: those whose operands are neighbours in memory, and others.
inline constexpr std::size_t interleaved_line_bytes = 4096;
inline constexpr std::size_t separate_lines = 64;
// From this length on, a line whose own operands are neighbours is folded alone.
inline constexpr std::size_t least_lone_line = 64;

// Neighbouring operands are joined in groups of this size, off the running total's chain of latencies.
inline constexpr std::size_t group = 4;

} // namespace asterism::detail::cpu
