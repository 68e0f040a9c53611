// What the kernels in kernels/ are compiled with, and what they are told. Chosen by measurement on an H100 and an H200.
#pragma once

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/codelets/common/lines.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace asterism::detail::gpu {

// NOLINTBEGIN(readability-identifier-naming): as the kernels are named
enum class KernelName {
  map,
  map_rows,
  map_by_columns,
  stencil,
  colour,
  fold,
  fold_tiles,
  fold_totals,
  deposit,
  scan,
  scan_totals,
  across,
  along,
  join_many_parts,
  join_few_parts,
  whole_rows,
  row_chunks,
  join_row_parts
};
// NOLINTEND(readability-identifier-naming)

inline constexpr std::array kernel_names{
    "map",        "map_rows",        "map_by_columns", "stencil",    "colour",      "fold",
    "fold_tiles", "fold_totals",     "deposit",        "scan",       "scan_totals", "across",
    "along",      "join_many_parts", "join_few_parts", "whole_rows", "row_chunks",  "join_row_parts"};

// Of the work-groups that each leave a total.
inline constexpr unsigned most_chunks = 4096;

// GPUs want many threads that read side by side. CPUs want few, each with a long loop.
struct KernelShape {
  KernelName kernel; // from which the others of its call follow
  unsigned threads = 1;
  // A thread takes `batch` rows of `width` elements in a map or a stencil, `batch` elements in a scan, and `batch`
  // lines in a fold of lines. In a fold it loads `loads` such rows before it uses the first.
  unsigned batch = 1, width = 1, loads = 1;
  unsigned chunks = most_chunks; // at most
  bool for_gpu = true;
  bool is_reproducible = false;
  bool writes = false; // the function writes to its arguments

  auto operator<=>(const KernelShape&) const = default;
};

// A stencil's work-group is `columns` threads along the last axis by `lines` threads along the one before.
struct StencilTiling {
  std::uint32_t columns, lines, column_blocks, line_blocks;
  std::uint32_t margins_fit; // so Reach::Near covers every read
};

// grid.cl mirrors this layout.
struct KernelSettings {
  Grid grid;
  std::uint64_t first, last;
  std::uint64_t chunk;  // the elements of one work-group, or the patches of all in fold_tiles
  std::uint64_t parts;  // of each line, or of each row of squares
  std::uint64_t place;  // in the output, of the one total or the first row. For a deposit, the number of sums
  std::uint64_t colour; // as in a Layout
  // CUDA's addresses: of a total for the host, and of a count that is 0 between kernels.
  std::uint64_t result, ended_groups;
  StencilTiling tiling;
  std::int32_t commutative, has_carry, exclusive;
  std::int32_t finishes; // no further kernel joins the totals
  std::int32_t has_long_rows;
};

inline constexpr std::size_t largest_batched_element = 16;
inline constexpr std::size_t most_staged_bytes = std::size_t{32} << 10;

// Of a map's result, if the work-group stores it by way of local memory, and otherwise 0.
constexpr unsigned staged_words(std::size_t bytes, std::size_t alignment) {
  const bool suits = bytes > largest_batched_element && bytes <= 96 && alignment >= 4 && alignment <= 16;
  return suits ? static_cast<unsigned>(bytes / 4) : 0;
}

// For a deposit's sums in a work-group's local memory.
inline constexpr std::size_t own_sum_bytes = std::size_t{16} << 10;

// The side of a square in columns.cl.
constexpr unsigned square_side(std::size_t element_bytes) { return element_bytes <= 4 ? 64 : 32; }

// In a thinner matrix, most of a square's threads would be idle.
inline bool suits_squares(const Grid& grid, std::size_t element_bytes) {
  return element_bytes <= largest_batched_element && std::min(grid.extent[0], grid.extent[1]) >= 16;
}

constexpr unsigned fold_threads(std::size_t accumulator_bytes) {
  return static_cast<unsigned>(std::clamp<std::size_t>(std::bit_floor(8192 / accumulator_bytes), 1, block_threads));
}

// Consecutive elements that a thread scans. Odd, so that the threads' runs start in different memory banks.
constexpr unsigned scan_run(std::size_t accumulator_bytes) {
  if (accumulator_bytes <= 4) return 11;
  if (accumulator_bytes <= 8) return 7;
  return accumulator_bytes <= 16 ? 3 : 1;
}

// In a fold of pairs, each value that a thread takes from local memory serves this many lines.
constexpr unsigned pair_lines(std::size_t accumulator_bytes) { return accumulator_bytes <= 16 ? 4 : 1; }

// A stencil thread computes a tile: `depth` cells along the first axis, by `width` along the last.
struct ThreadTile {
  unsigned depth, width;
};

constexpr ThreadTile narrow_tile(std::size_t element_bytes) {
  return {element_bytes <= 4 ? 8U : element_bytes <= largest_batched_element ? 4U : 1U, 1};
}

// The patches of colour.cl.
inline constexpr unsigned colour_pairs = 64;
constexpr unsigned colour_planes(int rank) { return rank == 1 ? 1 : 4; }

constexpr bool has_wide_tile(int rank, std::size_t element_bytes) {
  return rank > 1 && element_bytes <= 8 && std::has_single_bit(element_bytes);
}

constexpr ThreadTile wide_tile(std::size_t element_bytes) {
  if (element_bytes < 4) return {4, static_cast<unsigned>(8 / element_bytes)};
  return {2, static_cast<unsigned>(wide_bytes / element_bytes)};
}

// Past a small radius, most reads fall outside the tile's row and would not coalesce.
inline bool suits_wide_tile(const Grid& grid, int rank, std::size_t element_bytes) {
  return has_wide_tile(rank, element_bytes) && grid.is_misaligned == 0 &&
         grid.extent[rank - 1] % wide_tile(element_bytes).width == 0 && grid.margin[rank - 1] <= 2;
}

// So many work-groups on a multiprocessor keep enough of a stencil's loads in flight. Larger elements need the
// registers more, and so does a deep tile in 3D.
constexpr unsigned stencil_groups(int rank, std::size_t element_bytes, unsigned depth) {
  if (element_bytes > 8) return element_bytes > largest_batched_element ? 1 : 2;
  return element_bytes > 4 || (rank > 2 && depth > 4) ? 3 : 4;
}

} // namespace asterism::detail::gpu
