#pragma once

#include <asterism/codelets/cuda/queue.hpp>
#include <asterism/codelets/cuda/packs.cuh>
#include <asterism/codelets/cuda/stencil.cuh>

namespace asterism::detail::cuda {

template <class T, class Source>
__global__ void __launch_bounds__(gpu::block_threads)
    map_elements(T* out, const __grid_constant__ Source source, std::size_t first, std::size_t last) {
  const std::size_t at = first + std::size_t{blockIdx.x} * gpu::block_threads + threadIdx.x;
  if (at < last) out[at] = source(at);
}

template <class T, class Source>
__global__ void __launch_bounds__(gpu::block_threads)
    map_packs(T* out, const __grid_constant__ Source source, std::size_t first, std::size_t last) {
  const std::size_t at = first + (std::size_t{blockIdx.x} * gpu::block_threads + threadIdx.x) * pack_width;
  if (at < last) *reinterpret_cast<Pack<T>*>(out + at) = load_pack(source, at);
}

// `out` may be an element-wise input, but no other.
template <class Source>
void map(const Queue& queue, typename Source::value_type* out, const Source& source, std::size_t first,
         std::size_t last) {
  if constexpr (Source::needs_neighbours) {
    stencil(queue, out, source, first, last);
  } else {
    const auto blocks = [](std::size_t threads) { return static_cast<unsigned>(divide_up(threads, gpu::block_threads)); };
    if constexpr (packs_well<Source>) {
      if (last - first >= gpu::least_elements_to_batch && first % pack_width == 0) {
        const std::size_t packs = (last - first) / pack_width;
        map_packs<<<blocks(packs), gpu::block_threads, 0, queue.stream>>>(out, source, first, first + packs * pack_width);
        first += packs * pack_width;
      }
    }
    if (first < last) map_elements<<<blocks(last - first), gpu::block_threads, 0, queue.stream>>>(out, source, first, last);
  }
}

} // namespace asterism::detail::cuda
