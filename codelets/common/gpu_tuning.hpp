// Kernel shapes for GPUs, which CUDA and OpenCL share. Chosen by measurement on an H200.
#pragma once

#include <asterism/codelets/common/lines.hpp>

#include <algorithm>
#include <bit>

namespace asterism::detail::gpu {

inline constexpr unsigned block_threads = 256;

// A way to launch a map or a stencil. The runtime measures several, starting with this one.
struct Variant {
  bool wide = true;                 // where it can, a thread takes several elements that it loads together
  unsigned threads = block_threads; // of an OpenCL work-group
  int stretch = 0;                  // doublings of a stencil block's columns, or of an OpenCL chunk on a CPU

  [[nodiscard]] std::size_t stretched(std::size_t size) const {
    return stretch < 0 ? size >> -stretch : size << stretch;
  }
};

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

// How a launch folds some lines. Long lines are cut into parts if they are too few to fill the device.
struct LineLaunch {
  bool along;        // a block takes one part. Otherwise a thread does, beside those of the next lines
  std::size_t part;  // its operands
  std::size_t parts; // of a whole line
};

inline constexpr std::size_t least_parts_along = 64;
inline constexpr std::size_t most_staged_bytes = std::size_t{32} << 10;

// Each value that a thread takes from shared memory serves this many lines.
constexpr unsigned pair_lines(std::size_t accumulator_bytes) { return accumulator_bytes <= 16 ? 4 : 1; }

inline LineLaunch line_launch(const Grid& grid, bool are_pairs, std::size_t lines, std::size_t lines_of_a_block) {
  constexpr std::size_t least_length_along = 256;
  constexpr std::size_t least_part_along = 4096;
  const std::size_t length = grid.line_length;
  if (grid.is_reproducible != 0) return {false, length, 1};
  const bool along = !are_pairs && grid.interleaved_lines == 1 && length >= least_length_along;
  const std::size_t wanted =
      std::max<std::size_t>(most_chunks / (along ? lines : divide_up(lines, lines_of_a_block)), 1);
  const std::size_t part = round_up(divide_up(length, wanted), along ? least_part_along : line_block);
  return {along, part, divide_up(length, part)};
}

// A stencil thread computes a tile: `depth` cells along the first axis, by `width` along the last.
struct ThreadTile {
  int depth, width;
};

constexpr ThreadTile narrow_tile(std::size_t element_bytes) {
  return {element_bytes <= 4 ? 8 : element_bytes <= largest_batched_element ? 4 : 1, 1};
}

constexpr bool has_wide_tile(int rank, std::size_t element_bytes) {
  return rank > 1 && (element_bytes == 4 || element_bytes == 8);
}

constexpr ThreadTile wide_tile(std::size_t element_bytes) { return {2, static_cast<int>(wide_bytes / element_bytes)}; }

// Rows must stay aligned. Past a small radius, most reads fall outside the tile's row and would not coalesce.
inline bool suits_wide_tile(const Grid& grid, int rank, std::size_t element_bytes) {
  return has_wide_tile(rank, element_bytes) && grid.is_misaligned == 0 &&
         grid.extent[rank - 1] * element_bytes % wide_bytes == 0 && grid.margin[rank - 1] <= 2;
}

// A block is `columns` threads along the last axis by `lines` threads along the one before. grid.cl mirrors this
// layout.
struct StencilTiling {
  unsigned columns, lines, column_blocks, line_blocks;
  std::size_t blocks;
};

inline StencilTiling stencil_tiling(const Grid& grid, int rank, std::size_t count, ThreadTile tile, std::size_t threads,
                                    const Variant& variant) {
  const auto narrow = [](std::size_t value) { return static_cast<unsigned>(value); };
  const auto depth = static_cast<std::size_t>(tile.depth);
  if (rank == 1) return {narrow(threads), 1, 1, 1, divide_up(count, threads * depth)};
  const auto width = static_cast<std::size_t>(tile.width);
  const std::size_t tiles_across = grid.extent[rank - 1] / width;
  const std::size_t tiles_down = divide_up(count / grid.plane(rank), depth);
  const std::size_t tiles_along_lines = rank == 2 ? tiles_down : grid.extent[rank - 2];
  const std::size_t best_columns = variant.stretched(rank == 2 ? 128 : 64 / width);
  const std::size_t least_columns = std::max(best_columns, threads / std::bit_ceil(tiles_along_lines));
  const std::size_t columns = std::min({std::bit_ceil(tiles_across), least_columns, threads});
  const std::size_t column_blocks = divide_up(tiles_across, columns);
  const std::size_t line_blocks = divide_up(tiles_along_lines, threads / columns);
  const std::size_t layers = rank == 2 ? 1 : tiles_down * (rank == 4 ? grid.extent[1] : 1);
  return {narrow(columns), narrow(threads / columns), narrow(column_blocks), narrow(line_blocks),
          column_blocks * line_blocks * layers};
}

} // namespace asterism::detail::gpu
