#pragma once

#include <asterism/codelets/cuda/launch.cuh>
#include <asterism/codelets/cuda/packs.cuh>
#include <asterism/codelets/cuda/stencil.cuh>

namespace asterism::detail::cuda {

template <class Sink, class Source>
__global__ void __launch_bounds__(gpu::block_threads)
    map_elements(Sink out, const __grid_constant__ Source source, std::size_t first, std::size_t last) {
  const std::size_t at = first + std::size_t{blockIdx.x} * gpu::block_threads + threadIdx.x;
  if (at < last) store(out, at, source(at));
}

template <class Sink, class Source>
__global__ void __launch_bounds__(gpu::block_threads)
    map_packs(Sink out, const __grid_constant__ Source source, std::size_t first, std::size_t last) {
  const std::size_t at = first + (std::size_t{blockIdx.x} * gpu::block_threads + threadIdx.x) * pack_width;
  if (at < last) store_row(out, at, load_pack(source, at).items);
}

// A block sorts its rows by the bit width of their lengths, so that the threads of a warp finish together.
template <class Sink, class Source>
__global__ void __launch_bounds__(gpu::block_threads)
    map_sparse_rows(Sink out, const __grid_constant__ Source source, const std::size_t* offsets, std::size_t first,
                    std::size_t last) {
  __shared__ unsigned counts[gpu::block_threads];
  __shared__ unsigned order[gpu::block_threads];
  const std::size_t begin = first + std::size_t{blockIdx.x} * gpu::block_threads;
  const bool has_row = begin + threadIdx.x < last;
  const int group = has_row ? 64 - __clzll(offsets[begin + threadIdx.x + 1] - offsets[begin + threadIdx.x]) : 0;
  counts[threadIdx.x] = 0;
  __syncthreads();
  unsigned place = has_row ? atomicAdd(&counts[group], 1) : 0;
  __syncthreads();
  for (int shorter = 0; shorter < group; ++shorter) place += counts[shorter];
  if (has_row) order[place] = threadIdx.x;
  __syncthreads();
  if (has_row) store(out, begin + order[threadIdx.x], source(begin + order[threadIdx.x]));
}

template <std::size_t Index, class T>
const std::size_t* row_offsets(const Slot<Index, SparseRowReader<T>>& slot) {
  return slot.reader.offsets;
}

// `out` may be an element-wise input, but no other.
template <class Sink, class Source>
void map(const Queue& queue, const Sink& out, const Source& source, std::size_t first, std::size_t last) {
  if constexpr (Source::needs_neighbours) {
    stencil(queue, out, source, first, last);
  } else if constexpr (requires { row_offsets(source); }) {
    launch(queue, map_sparse_rows<Sink, Source>, static_cast<unsigned>(divide_up(last - first, gpu::block_threads)),
           gpu::block_threads, out, source, row_offsets(source), first, last);
  } else {
    const auto blocks = [](std::size_t threads) {
      return static_cast<unsigned>(divide_up(threads, gpu::block_threads));
    };
    const auto map_one_by_one = [&](std::size_t begin, std::size_t end) {
      if (begin < end)
        launch(queue, map_elements<Sink, Source>, blocks(end - begin), gpu::block_threads, out, source, begin, end);
    };
    if constexpr (packs_well<Source> && std::is_pointer_v<Sink>) {
      if (queue.variant.wide && source.grid.is_misaligned == 0 && last - first >= gpu::least_elements_to_batch) {
        const std::size_t begin = round_up(first, pack_width);
        const std::size_t end = last / pack_width * pack_width;
        map_one_by_one(first, begin);
        launch(queue, map_packs<Sink, Source>, blocks((end - begin) / pack_width), gpu::block_threads, out, source,
               begin, end);
        first = end;
      }
    }
    map_one_by_one(first, last);
  }
}

} // namespace asterism::detail::cuda
