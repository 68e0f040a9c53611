// A block computes a tile of the grid, and each thread a column of it along the first axis. Neighbours along that
// axis stay in registers and the others in the L1 cache, so no radius is too wide for a tile.
#pragma once

#include <asterism/codelets/cuda/packs.cuh>
#include <asterism/codelets/cuda/queue.hpp>

namespace asterism::detail::cuda {

// The cells of one thread: `step` apart on the first axis, which is `stride` apart in memory.
template <int Rank>
struct Column {
  Position<Rank> top;
  std::size_t step, stride;

  [[nodiscard]] __device__ Position<Rank> cell(unsigned index, Reach reach) const {
    Position<Rank> position = top;
    position.at[0] += index * step;
    position.flat += index * stride;
    position.reach = reach;
    return position;
  }
};

template <int Rank, unsigned Depth>
__device__ Column<Rank> thread_column(const Grid& grid, std::size_t first_plane, unsigned column_blocks) {
  Position<Rank> top{};
  if constexpr (Rank == 1) {
    top.flat = top.at[0] = first_plane + std::size_t{blockIdx.x} * gpu::block_threads * Depth + threadIdx.x;
    return {top, gpu::block_threads, gpu::block_threads};
  } else {
    top.at[Rank - 1] = std::size_t{blockIdx.x % column_blocks} * blockDim.x + threadIdx.x;
    std::size_t line = std::size_t{blockIdx.x / column_blocks} * blockDim.y + threadIdx.y;
#pragma unroll
    for (int axis = Rank - 2; axis > 0; --axis) {
      top.at[axis] = line % grid.extent[axis];
      line /= grid.extent[axis];
    }
    top.at[0] = first_plane + line * Depth;
#pragma unroll
    for (int axis = 0; axis < Rank; ++axis) top.flat = top.flat * grid.extent[axis] + top.at[axis];
    return {top, 1, grid.plane(Rank)};
  }
}

// All loads come before the first store, so that they are in flight together.
template <unsigned Depth, class T, class Source>
__device__ __forceinline__ void compute_column(T* out, const Source& source, const Column<Source::rank>& column,
                                               Reach reach) {
  T values[Depth];
#pragma unroll
  for (unsigned index = 0; index < Depth; ++index) values[index] = source(column.cell(index, reach));
#pragma unroll
  for (unsigned index = 0; index < Depth; ++index) out[column.top.flat + index * column.stride] = values[index];
}

template <unsigned Depth, class T, class Source>
__global__ void __launch_bounds__(gpu::block_threads)
    stencil_tiles(T* out, const __grid_constant__ Source source, std::size_t first_plane, std::size_t last_plane,
                  unsigned column_blocks, bool margins_fit) {
  constexpr int rank = Source::rank;
  const Grid& grid = source.grid;
  const Column<rank> column = thread_column<rank, Depth>(grid, first_plane, column_blocks);
  if (column.top.at[rank - 1] >= grid.extent[rank - 1]) return;
  const Position<rank> bottom = column.cell(Depth - 1, Reach::Inside);
  const auto clears = [&](const auto& border) {
    return grid.clears<rank>(border, column.top) & grid.clears<1>(border, bottom);
  };
  const bool complete = bottom.at[0] < last_plane;
  // A warp takes one path: a thread at the edge brings the others along instead of making them wait.
  if (__all_sync(__activemask(), complete & clears(grid.margin))) {
    compute_column<Depth>(out, source, column, Reach::Inside);
  } else if (complete && margins_fit && clears(grid.skipped)) {
    compute_column<Depth>(out, source, column, Reach::Near);
  } else {
#pragma unroll 1
    for (unsigned index = 0; index < Depth; ++index) {
      const Position<rank> cell = column.cell(index, Reach::Anywhere);
      if (cell.at[0] < last_plane && grid.clears<rank>(grid.skipped, cell)) out[cell.flat] = source(cell);
    }
  }
}

// The range holds whole planes.
template <class T, class Source>
void stencil(const Queue& queue, T* out, const Source& source, std::size_t first, std::size_t last) {
  constexpr int rank = Source::rank;
  constexpr unsigned depth = gpu::stencil_depth(rank, sizeof(T));
  const std::size_t plane = source.grid.plane(rank);
  const gpu::StencilTiling tiling = gpu::stencil_tiling(source.grid, rank, last - first, depth, gpu::block_threads);
  const dim3 block(static_cast<unsigned>(tiling.columns), static_cast<unsigned>(tiling.lines));
  stencil_tiles<depth><<<static_cast<unsigned>(tiling.blocks), block, 0, queue.stream>>>(
      out, source, first / plane, last / plane, static_cast<unsigned>(tiling.column_blocks),
      source.grid.margins_fit(rank));
}

} // namespace asterism::detail::cuda
