#include "src/portable/tiling.hpp"

namespace asterism::detail::portable {

gpu::StencilTiling stencil_tiling(const Grid& grid, int rank, const gpu::KernelShape& shape,
                                  const gpu::Variant& variant) {
  const std::uint32_t margins_fit = grid.margins_fit(rank) ? 1 : 0;
  if (rank == 1) return {shape.threads, 1, 1, 1, margins_fit};
  const std::size_t threads = shape.threads;
  const std::size_t tiles_across = grid.extent[rank - 1] / shape.width;
  const std::size_t tiles_along_lines = rank == 2 ? divide_up(grid.extent[0], shape.batch) : grid.extent[rank - 2];
  const std::size_t best_columns = variant.stretched(rank == 2 ? 128 : shape.width > 1 ? 16 : 32);
  const std::size_t least_columns = std::max(best_columns, threads / std::bit_ceil(tiles_along_lines));
  const std::size_t columns = std::min({std::bit_ceil(tiles_across), least_columns, threads});
  const auto narrow = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
  return {narrow(columns), narrow(threads / columns), narrow(divide_up(tiles_across, columns)),
          rank == 2 ? 1 : narrow(divide_up(tiles_along_lines, threads / columns)), margins_fit};
}

std::size_t patches_of(std::size_t elements, const Grid& grid, int rank, const gpu::KernelShape& shape,
                       const gpu::StencilTiling& tiling) {
  if (rank == 1) return divide_up(elements, std::size_t{shape.threads} * shape.batch);
  const std::size_t tiles_down = divide_up(elements / grid.plane(rank), shape.batch);
  if (rank == 2) return divide_up(tiles_down, tiling.lines) * tiling.column_blocks;
  return tiles_down * (rank == 4 ? grid.extent[1] : 1) * tiling.line_blocks * tiling.column_blocks;
}

LineLaunch line_launch(const Grid& grid, bool may_go_along, std::size_t lines, std::size_t lines_of_a_group) {
  constexpr std::size_t least_length_along = 256;
  constexpr std::size_t least_part_along = 4096;
  const std::size_t length = grid.line_length;
  if (grid.is_reproducible != 0) return {false, length, 1};
  const bool along = may_go_along && grid.interleaved_lines == 1 && length >= least_length_along;
  const std::size_t wanted =
      std::max<std::size_t>(gpu::most_chunks / (along ? lines : divide_up(lines, lines_of_a_group)), 1);
  const std::size_t part = round_up(divide_up(length, wanted), along ? least_part_along : line_block);
  return {along, part, divide_up(length, part)};
}

} // namespace asterism::detail::portable
