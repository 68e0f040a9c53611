// The operator must be associative. `out` may be the input. `carry`, in host memory, is the fold of all that comes
// before `first`, or null when nothing does. An exclusive scan always has one.
#pragma once

#include <asterism/codelets/cuda/reduce.cuh>

#include <cub/device/device_scan.cuh>

namespace asterism::detail::cuda {

// An inclusive scan of the first `count` cells. The whole block calls it.
template <class T, class Cells, class Operator>
__device__ void scan_cells(Cells& cells, unsigned count, const Operator& op) {
  for (unsigned gap = 1; gap < count; gap *= 2) {
    const bool joins = threadIdx.x >= gap && threadIdx.x < count;
    Unassigned<T> joined;
    __syncthreads();
    if (joins) joined.value = op(cells[threadIdx.x - gap], cells[threadIdx.x]);
    __syncthreads();
    if (joins) cells[threadIdx.x] = joined.value;
  }
  __syncthreads();
}

// Block b scans its chunk on top of `carry` and totals[b - 1], the fold of the chunks before it.
template <class T, class Source, class Operator>
__global__ void __launch_bounds__(fold_threads<T>)
    scan_chunks(T* out, const __grid_constant__ Source source, const __grid_constant__ Operator op,
                const __grid_constant__ Carry<T> carry, const T* totals, bool exclusive, std::size_t first,
                std::size_t last, std::size_t chunk, unsigned run) {
  constexpr unsigned threads = fold_threads<T>;
  extern __shared__ __align__(128) unsigned char tile_bytes[];
  T* const tile = reinterpret_cast<T*>(tile_bytes);
  __shared__ Cells<T, threads> run_totals;
  // All that comes before the tile. nvcc 13 loses updates to a local copy of a large parameter, so this is shared.
  __shared__ Cells<T, 1> base;
  bool has_base = carry.present;
  const auto after_base = [&](const T& next) { return has_base ? op(base[0], next) : next; };
  if (threadIdx.x == 0 && has_base) base[0] = carry.total.value;
  if (threadIdx.x == 0 && blockIdx.x > 0) base[0] = after_base(totals[blockIdx.x - 1]);
  has_base |= blockIdx.x > 0;
  const std::size_t end = lesser(last, first + (blockIdx.x + 1) * chunk);
  for (std::size_t begin = first + blockIdx.x * chunk; begin < end; begin += threads * run) {
    const auto count = static_cast<unsigned>(lesser(end - begin, threads * run));
    const unsigned runs = (count + run - 1) / run;
    const unsigned mine = threadIdx.x * run;
    const unsigned my_end = ::min(count, mine + run);
#pragma unroll 4
    for (unsigned at = threadIdx.x; at < count; at += threads) tile[at] = source(begin + at);
    __syncthreads();
    if (threadIdx.x < runs) {
      T total = tile[mine];
      for (unsigned at = mine + 1; at < my_end; ++at) tile[at] = total = op(total, tile[at]);
      run_totals[threadIdx.x] = total;
    }
    scan_cells<T>(run_totals, runs, op);
    if (threadIdx.x < runs && (has_base || threadIdx.x > 0)) {
      const T before = threadIdx.x > 0 ? after_base(run_totals[threadIdx.x - 1]) : base[0];
      if (exclusive) {
        for (unsigned at = my_end - 1; at > mine; --at) tile[at] = op(before, tile[at - 1]);
        tile[mine] = before;
      } else {
        for (unsigned at = mine; at < my_end; ++at) tile[at] = op(before, tile[at]);
      }
    }
    __syncthreads();
    if (threadIdx.x == 0) base[0] = after_base(run_totals[runs - 1]);
    has_base = true;
    for (unsigned at = threadIdx.x; at < count; at += threads) out[begin + at] = tile[at];
  }
}

// Shows the operator real operands only, in order, at the price of reading the input twice.
template <class Source, class Operator, class T = typename Source::value_type>
void scan(const Queue& queue, typename Source::value_type* out, const Source& source, const Operator& op,
          bool commutative, const typename Source::value_type* carry, bool exclusive, std::size_t first,
          std::size_t last) {
  constexpr unsigned threads = fold_threads<T>;
  constexpr unsigned run = gpu::scan_run(sizeof(T));
  constexpr SharedMemory tile_memory{.dynamic_bytes = sizeof(T) * threads * run};
  const std::size_t chunk = gpu::chunk_size(last - first, std::size_t{threads} * run);
  const auto chunks = static_cast<unsigned>(divide_up(last - first, chunk));
  T* const totals = static_cast<T*>(queue.scratch(chunks * sizeof(T)));
  if (chunks > 1) {
    launch(queue, fold_chunks<T, Source, Operator>, chunks - 1, threads, totals, source, op, commutative, first, last,
           chunk);
    launch(queue, scan_chunks<T, ArraySource<T>, Operator>, tile_memory, 1, threads, totals, array_source<T>(totals),
           op, carry_of<T>(nullptr), nullptr, false, 0, chunks - 1, chunks, run);
  }
  launch(queue, scan_chunks<T, Source, Operator>, tile_memory, chunks, threads, out, source, op, carry_of<T>(carry),
         totals, exclusive, first, last, chunk, run);
}

// One pass. CUB also calls the operator on padding and drops the result, so this is for built-in operators only.
template <class T, class Operator>
void scan_with_cub(const Queue& queue, T* out, const T* in, const Operator& op, const T* carry, bool exclusive,
                   std::size_t first, std::size_t last) {
  const std::size_t count = last - first;
  std::size_t bytes = 0;
  const auto call = [&](void* scratch) {
    if (exclusive)
      return cub::DeviceScan::ExclusiveScan(scratch, bytes, in + first, out + first, op, *carry, count, queue.stream());
    if (carry)
      return cub::DeviceScan::InclusiveScanInit(scratch, bytes, in + first, out + first, op, *carry, count,
                                                queue.stream());
    return cub::DeviceScan::InclusiveScan(scratch, bytes, in + first, out + first, op, count, queue.stream());
  };
  cudaError_t status = call(nullptr);
  if (status == cudaSuccess) status = call(queue.scratch(bytes));
  queue.check(status);
}

} // namespace asterism::detail::cuda
