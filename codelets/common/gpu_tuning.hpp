// Kernel shapes for GPUs, which CUDA and OpenCL share. Chosen by measurement on an H100.
#pragma once

#include <asterism/codelets/common/grid.hpp>

#include <algorithm>
#include <bit>

namespace asterism::detail::gpu {

inline constexpr unsigned block_threads = 256;

// Below this many elements a map gives each its own thread, since the function may be costly.
inline constexpr std::size_t least_elements_to_batch = std::size_t{1} << 19;
inline constexpr std::size_t largest_batched_element = 16;

// Reductions and scans keep one accumulator for each thread in the block's shared memory.
inline constexpr std::size_t largest_accumulator = 1024;
inline constexpr std::size_t most_chunks = 4096;

constexpr unsigned fold_threads(std::size_t accumulator_bytes) {
  return static_cast<unsigned>(std::clamp<std::size_t>(std::bit_floor(8192 / accumulator_bytes), 1, block_threads));
}

// Consecutive elements that a thread scans. Odd, so that the threads' runs start in different memory banks.
constexpr unsigned scan_run(std::size_t accumulator_bytes) {
  if (accumulator_bytes <= 4) return 11;
  if (accumulator_bytes <= 8) return 7;
  return accumulator_bytes <= 16 ? 3 : 1;
}

// The elements that one block folds or scans: whole tiles, and at most `most_chunks` chunks.
constexpr std::size_t chunk_size(std::size_t count, std::size_t tile) {
  return round_up(divide_up(count, most_chunks), tile);
}

// A stencil thread computes this many cells along the first axis, and so reuses what it has loaded.
constexpr unsigned stencil_depth(int rank, std::size_t element_bytes) {
  if (element_bytes > largest_batched_element) return 1;
  return rank <= 2 && element_bytes <= 4 ? 8 : 4;
}

// A block is `columns` threads along the last axis by `lines` threads across the others.
struct StencilTiling {
  std::size_t columns, lines, column_blocks, blocks;
};

inline StencilTiling stencil_tiling(const Grid& grid, int rank, std::size_t count, std::size_t depth,
                                    std::size_t threads) {
  if (rank == 1) return {threads, 1, 1, divide_up(count, threads * depth)};
  const std::size_t width = grid.extent[rank - 1];
  const std::size_t plane = grid.plane(rank);
  const std::size_t columns = std::min({std::bit_ceil(width), rank == 2 ? threads : 64, threads});
  const std::size_t lines = threads / columns;
  const std::size_t column_blocks = divide_up(width, columns);
  const std::size_t line_blocks = divide_up(divide_up(count / plane, depth) * (plane / width), lines);
  return {columns, lines, column_blocks, column_blocks * line_blocks};
}

} // namespace asterism::detail::gpu
