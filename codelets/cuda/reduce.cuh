// The operator must be associative. It sees real operands only, in order unless it is commutative. That rules out
// cub::DeviceReduce, which needs an initial value and reorders.
#pragma once

#include <asterism/codelets/cuda/launch.cuh>
#include <asterism/codelets/cuda/packs.cuh>

namespace asterism::detail::cuda {

template <class T>
using ArraySource = Source<T, 1, Identity, Slot<0, ElementReader<T>>>;

template <class T>
ArraySource<T> array_source(const T* values) {
  return {{{values}}, {}, {}};
}

template <class T>
inline constexpr unsigned fold_threads = gpu::fold_threads(sizeof(T));

// Packs that a thread loads before it uses the first.
inline constexpr unsigned packs_in_flight = 4;

template <class T, class Operator>
__device__ T fold_pack(const Pack<T>& pack, const Operator& op) {
  return op(op(pack.items[0], pack.items[1]), op(pack.items[2], pack.items[3]));
}

// Folds the first `count` cells into cell 0, in order. The whole block calls it.
template <class Cells, class Operator>
__device__ void fold_cells(Cells& cells, unsigned count, const Operator& op) {
  for (unsigned gap = 1; gap < count; gap *= 2) {
    __syncthreads();
    const unsigned left = 2 * gap * threadIdx.x;
    if (left + gap < count) cells[left] = op(cells[left], cells[left + gap]);
  }
  __syncthreads();
}

// Folds as many whole rounds of packs as fit into this thread's cell, and returns where they end.
template <class T, class Source, class Operator>
__device__ std::size_t fold_rounds(T& cell, const Source& source, const Operator& op, std::size_t begin,
                                   std::size_t end) {
  constexpr std::size_t sweep = fold_threads<T> * pack_width;
  constexpr std::size_t round = sweep * packs_in_flight;
  if (source.grid.is_misaligned != 0 || begin % pack_width != 0 || end - begin < round) return begin;
  const auto fold_round = [&](std::size_t from) {
    Unassigned<Pack<T>> totals;
    static_assert(packs_in_flight == pack_width);
#pragma unroll
    for (unsigned index = 0; index < packs_in_flight; ++index)
      totals.value.items[index] = fold_pack(load_pack(source, from + index * sweep + threadIdx.x * pack_width), op);
    return fold_pack(totals.value, op);
  };
  T total = fold_round(begin);
  for (begin += round; begin + round <= end; begin += round) total = op(total, fold_round(begin));
  cell = total;
  return begin;
}

// The whole block calls it. The result is for thread 0.
template <class T, class Source, class Operator>
__device__ __forceinline__ const T& fold_range(const Source& source, const Operator& op, bool commutative,
                                               std::size_t begin, std::size_t end) {
  constexpr unsigned threads = fold_threads<T>;
  __shared__ Cells<T, threads> cells;
  __shared__ Cells<T, 1> total;
  std::size_t done = begin;
  const auto take_cells = [&](unsigned count, std::size_t up_to) {
    fold_cells(cells, count, op);
    if (threadIdx.x == 0) total[0] = done == begin ? cells[0] : op(total[0], cells[0]);
    done = up_to;
  };
  if constexpr (Source::writes) {
    // Such a function is long, so it is called from one place. Its operator is commutative.
    Unassigned<T> own;
#pragma unroll 1
    for (std::size_t at = begin + threadIdx.x; at < end; at += threads) {
      const T value = source(at);
      own.value = at < begin + threads ? value : op(own.value, value);
    }
    if (begin + threadIdx.x < end) cells[threadIdx.x] = own.value;
    take_cells(static_cast<unsigned>(lesser(end - begin, threads)), end);
  } else if constexpr (packs_well<Source>) {
    if (commutative) {
      const std::size_t up_to = fold_rounds(cells[threadIdx.x], source, op, begin, end);
      if (up_to != begin) take_cells(threads, up_to);
    }
  }
  while (!Source::writes && done < end) {
    const std::size_t run = lesser(pack_width * packs_in_flight, divide_up(end - done, threads));
    const std::size_t up_to = lesser(end, done + run * threads);
    const std::size_t mine = done + run * threadIdx.x;
    if (mine < up_to) {
      T value = source(mine);
      for (std::size_t at = mine + 1; at < lesser(up_to, mine + run); ++at) value = op(value, source(at));
      cells[threadIdx.x] = value;
    }
    take_cells(static_cast<unsigned>(divide_up(up_to - done, run)), up_to);
  }
  return total[0];
}

// Block b leaves the fold of its chunk in totals[b].
template <class T, class Source, class Operator>
__global__ void __launch_bounds__(fold_threads<T>)
    fold_chunks(T* totals, const __grid_constant__ Source source, const __grid_constant__ Operator op, bool commutative,
                std::size_t first, std::size_t last, std::size_t chunk) {
  const std::size_t begin = first + blockIdx.x * chunk;
  const T& total = fold_range<T>(source, op, commutative, begin, lesser(last, begin + chunk));
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// The same, after which the block that ends last folds the totals, in order. That spares a short fold a second kernel.
template <class T, class Source, class Operator>
__global__ void __launch_bounds__(fold_threads<T>)
    fold_to_one(T* result, T* totals, unsigned* ended_blocks, const __grid_constant__ Source source,
                const __grid_constant__ Operator op, bool commutative, std::size_t first, std::size_t last,
                std::size_t chunk) {
  __shared__ bool is_last;
  const std::size_t begin = first + blockIdx.x * chunk;
  const T& total = fold_range<T>(source, op, commutative, begin, lesser(last, begin + chunk));
  if (threadIdx.x == 0) {
    (gridDim.x > 1 ? totals[blockIdx.x] : *result) = total;
    if (gridDim.x > 1) __threadfence();
    // The count wraps round to 0.
    is_last = gridDim.x > 1 && atomicInc(ended_blocks, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  __threadfence();
  // Unlike packs, these reads do not take the totals to be constant.
  const detail::Source<T, 1, Identity, Slot<0, StridedReader<T>>> of_blocks{{{totals, 1}}, {}, {}};
  const T& of_all = fold_range<T>(of_blocks, op, false, 0, gridDim.x);
  if (threadIdx.x == 0) *result = of_all;
}

// The range must not be empty. `result` is memory that the device can write.
// T is not deduced, here or in scan(): nvcc would spell it in its stubs by the caller's alias, which may name a lambda.
template <class Source, class Operator, class T = typename Source::value_type>
void reduce(const Queue& queue, typename Source::value_type* result, const Source& source, const Operator& op,
            bool commutative, std::size_t first, std::size_t last) {
  constexpr unsigned threads = fold_threads<T>;
  const std::size_t count = last - first;
  const std::size_t tile =
      Source::writes || count < gpu::least_elements_to_batch ? threads : threads * pack_width * packs_in_flight;
  const std::size_t chunk = gpu::chunk_size(count, tile);
  const auto chunks = static_cast<unsigned>(divide_up(count, chunk));
  launch(queue, fold_to_one<T, Source, Operator>, chunks, threads, result,
         static_cast<T*>(queue.scratch(chunks * sizeof(T))), queue.counter(), source, op, commutative, first, last,
         chunk);
}

} // namespace asterism::detail::cuda
