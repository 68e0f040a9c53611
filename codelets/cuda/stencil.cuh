// A block computes a patch of the grid, and each thread a small tile of it. Neighbours within the tile are shared in
// registers and the others in the L1 cache, so no radius is too wide for a patch.
#pragma once

#include <asterism/codelets/cuda/launch.cuh>
#include <asterism/codelets/cuda/packs.cuh>

namespace asterism::detail::cuda {

template <int Depth, int Width>
struct TileOf {
  static constexpr int depth = Depth;
  static constexpr int width = Width;
};

// A vector has one axis only, so a thread's cells are a block apart there.
template <int Rank>
inline constexpr std::size_t depth_step = Rank == 1 ? gpu::block_threads : 1;

template <int Rank, class Tile>
__device__ __forceinline__ Position<Rank> tile_corner(const Grid& grid, const gpu::StencilTiling& tiling,
                                                      std::size_t first_plane) {
  Position<Rank> corner{};
  if constexpr (Rank == 1) {
    corner.at[0] = std::size_t{blockIdx.x} * gpu::block_threads * Tile::depth + threadIdx.x;
  } else {
    const unsigned patch = blockIdx.x / tiling.column_blocks;
    corner.at[Rank - 1] = (std::size_t{blockIdx.x % tiling.column_blocks} * blockDim.x + threadIdx.x) * Tile::width;
    corner.at[Rank - 2] = std::size_t{Rank == 2 ? patch : patch % tiling.line_blocks} * blockDim.y + threadIdx.y;
    [[maybe_unused]] const unsigned layer = patch / tiling.line_blocks;
    if constexpr (Rank == 3) corner.at[0] = layer;
    if constexpr (Rank == 4) {
      corner.at[0] = layer / grid.extent[1];
      corner.at[1] = layer % grid.extent[1];
    }
    corner.at[0] *= Tile::depth;
  }
  corner.at[0] += first_plane;
#pragma unroll
  for (int axis = 0; axis < Rank; ++axis) corner.flat = corner.flat * grid.extent[axis] + corner.at[axis];
  return corner;
}

template <int Rank>
__device__ __forceinline__ Position<Rank> moved(const Grid& grid, Position<Rank> position, int down, int across) {
  position.at[0] += down * depth_step<Rank>;
  position.at[Rank - 1] += across;
  position.flat += down * depth_step<Rank> * grid.plane(Rank) + across;
  return position;
}

template <class Tile, int Rank>
__device__ __forceinline__ Position<Rank> tile_cell(const Grid& grid, const Position<Rank>& corner, int down,
                                                    int across, Reach reach) {
  Position<Rank> cell = moved(grid, corner, down, across);
  cell.reach = reach;
  if constexpr (Rank > 1) {
    cell.before[0] = down;
    cell.after[0] = Tile::depth - 1 - down;
    cell.before[Rank - 1] = across;
    cell.after[Rank - 1] = Tile::width - 1 - across;
    cell.past_corner = down * grid.plane(Rank) + across;
  }
  return cell;
}

// All loads come before the first store, so that they are in flight together.
template <class Tile, class Sink, class Source>
__device__ __forceinline__ void compute_tile(const Sink& out, const Source& source,
                                             const Position<Source::rank>& corner, Reach reach) {
  Unassigned<typename Source::value_type[Tile::depth][Tile::width]> tile;
  auto& rows = tile.value;
#pragma unroll
  for (int down = 0; down < Tile::depth; ++down)
#pragma unroll
    for (int across = 0; across < Tile::width; ++across)
      rows[down][across] = source(tile_cell<Tile>(source.grid, corner, down, across, reach));
#pragma unroll
  for (int down = 0; down < Tile::depth; ++down) store_row(out, moved(source.grid, corner, down, 0).flat, rows[down]);
}

// Four blocks on a multiprocessor keep enough loads in flight. Larger elements need the registers more.
template <class T>
inline constexpr int stencil_blocks = sizeof(T) <= 4   ? 4
                                      : sizeof(T) <= 8 ? 3
                                                       : 1;

template <class Tile, class Sink, class Source>
__global__ void __launch_bounds__(gpu::block_threads, stencil_blocks<typename Source::value_type>)
    stencil_tiles(Sink out, const __grid_constant__ Source source, gpu::StencilTiling tiling, std::size_t first_plane,
                  std::size_t last_plane, bool margins_fit) {
  constexpr int rank = Source::rank;
  const Grid& grid = source.grid;
  const Position<rank> corner = tile_corner<rank, Tile>(grid, tiling, first_plane);
  if (corner.at[rank - 1] >= grid.extent[rank - 1]) return;
  if constexpr (rank > 2)
    if (corner.at[rank - 2] >= grid.extent[rank - 2]) return;
  const Position<rank> opposite = moved(grid, corner, Tile::depth - 1, Tile::width - 1);
  const bool complete = opposite.at[0] < last_plane;
  // A warp takes one path: a thread at the edge brings the others along instead of making them wait.
  if (__all_sync(__activemask(), complete & grid.clears<rank>(grid.margin, corner, opposite))) {
    compute_tile<Tile>(out, source, corner, Reach::Inside);
  } else if (complete && margins_fit && grid.clears<rank>(grid.skipped, corner, opposite)) {
    compute_tile<Tile>(out, source, corner, Reach::Near);
  } else {
#pragma unroll 1
    for (int index = 0; index < Tile::depth * Tile::width; ++index) {
      Position<rank> cell = moved(grid, corner, index / Tile::width, index % Tile::width);
      cell.reach = Reach::Anywhere;
      if (cell.at[0] < last_plane && grid.clears<rank>(grid.skipped, cell, cell)) store(out, cell.flat, source(cell));
    }
  }
}

template <class Tile, class Sink, class Source>
void launch_stencil(const Queue& queue, const Sink& out, const Source& source, std::size_t first, std::size_t last) {
  const Grid& grid = source.grid;
  const std::size_t plane = grid.plane(Source::rank);
  const gpu::StencilTiling tiling = gpu::stencil_tiling(grid, Source::rank, last - first, {Tile::depth, Tile::width},
                                                        gpu::block_threads, queue.variant);
  launch(queue, stencil_tiles<Tile, Sink, Source>, static_cast<unsigned>(tiling.blocks),
         dim3(tiling.columns, tiling.lines), out, source, tiling, first / plane, last / plane,
         grid.margins_fit(Source::rank));
}

// The range holds whole planes.
template <class Sink, class Source>
void stencil(const Queue& queue, const Sink& out, const Source& source, std::size_t first, std::size_t last) {
  using T = typename Source::value_type;
  [[maybe_unused]] constexpr gpu::ThreadTile wide = gpu::wide_tile(sizeof(T));
  constexpr gpu::ThreadTile narrow = gpu::narrow_tile(sizeof(T));
  if constexpr (gpu::has_wide_tile(Source::rank, sizeof(T)))
    if (queue.variant.wide && gpu::suits_wide_tile(source.grid, Source::rank, sizeof(T)))
      return launch_stencil<TileOf<wide.depth, wide.width>>(queue, out, source, first, last);
  launch_stencil<TileOf<narrow.depth, narrow.width>>(queue, out, source, first, last);
}

} // namespace asterism::detail::cuda
