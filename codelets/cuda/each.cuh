// Runs a function that writes where it likes, and gives its greatest error code. A thread stops at its first.
#pragma once

#include <asterism/codelets/common/sums.hpp>
#include <asterism/codelets/cuda/reduce.cuh>

namespace asterism::detail::cuda {

// `Summed` is void, or the type that the function passes to add_natively().
template <class Summed, class Source>
__global__ void __launch_bounds__(gpu::block_threads)
    run_chunks(std::size_t* error_codes, const __grid_constant__ Source source, std::size_t first, std::size_t last,
               std::size_t chunk) {
  __shared__ unsigned long long greatest;
  if (threadIdx.x == 0) greatest = 0;
  if constexpr (std::is_void_v<Summed>) __syncthreads();
  else BlockSums<Summed>::of_this_block().clear();
  const std::size_t begin = first + blockIdx.x * chunk;
  const std::size_t end = lesser(last, begin + chunk);
  unsigned long long error_code = 0;
#pragma unroll 1
  for (std::size_t at = begin + threadIdx.x; at < end && error_code == 0; at += gpu::block_threads)
    error_code = source(at);
  if (error_code != 0) atomicMax(&greatest, error_code);
  if constexpr (std::is_void_v<Summed>) __syncthreads();
  else BlockSums<Summed>::of_this_block().flush();
  if (threadIdx.x == 0) error_codes[blockIdx.x] = greatest;
}

// The range must not be empty. `result` is memory that the device can write.
template <class Summed, class Source, class Greater>
void for_each(const Queue& queue, std::size_t* result, const Source& source, const Greater& greater, std::size_t first,
              std::size_t last) {
  const std::size_t count = last - first;
  // Fewer blocks have fewer sums to flush.
  const std::size_t chunk = gpu::chunk_size(std::is_void_v<Summed> ? count : 2 * count, gpu::block_threads);
  const auto chunks = static_cast<unsigned>(divide_up(count, chunk));
  auto* const error_codes = chunks == 1 ? result : static_cast<std::size_t*>(queue.scratch(chunks * sizeof(*result)));
  launch(queue, run_chunks<Summed, Source>, chunks, gpu::block_threads, error_codes, source, first, last, chunk);
  if (chunks > 1)
    launch(queue, fold_chunks<std::size_t, ArraySource<std::size_t>, Greater>, 1, fold_threads<std::size_t>, result,
           array_source<std::size_t>(error_codes), greater, true, 0, chunks, chunks);
}

} // namespace asterism::detail::cuda
