#pragma once

#include <asterism/codelets/cuda/packs.cuh>
#include <asterism/codelets/cuda/queue.hpp>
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

// `out` may be an element-wise input, but no other.
template <class Sink, class Source>
void map(const Queue& queue, const Sink& out, const Source& source, std::size_t first, std::size_t last) {
  if constexpr (Source::needs_neighbours) {
    stencil(queue, out, source, first, last);
  } else {
    const auto blocks = [](std::size_t threads) {
      return static_cast<unsigned>(divide_up(threads, gpu::block_threads));
    };
    const auto map_one_by_one = [&](std::size_t begin, std::size_t end) {
      if (begin < end)
        map_elements<<<blocks(end - begin), gpu::block_threads, 0, queue.stream>>>(out, source, begin, end);
    };
    if constexpr (packs_well<Source> && std::is_pointer_v<Sink>) {
      if (queue.variant.wide && source.grid.is_misaligned == 0 && last - first >= gpu::least_elements_to_batch) {
        const std::size_t begin = round_up(first, pack_width);
        const std::size_t end = last / pack_width * pack_width;
        map_one_by_one(first, begin);
        map_packs<<<blocks((end - begin) / pack_width), gpu::block_threads, 0, queue.stream>>>(out, source, begin, end);
        first = end;
      }
    }
    map_one_by_one(first, last);
  }
}

} // namespace asterism::detail::cuda
