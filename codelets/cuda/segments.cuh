// The operator must be associative. It sees real operands only, in order.
#pragma once

#include <asterism/codelets/common/segments.hpp>
#include <asterism/codelets/cuda/launch.cuh>
#include <asterism/codelets/cuda/packs.cuh>

namespace asterism::detail::cuda {

inline constexpr unsigned entries_of_a_thread = chunk_entries / gpu::block_threads;

// A gap after each thread's entries starts them in different memory banks.
__device__ inline unsigned cell_of(unsigned entry) { return entry + entry / entries_of_a_thread; }

// Whatever the rows' lengths, each thread loads as many entries and folds as many. Only then does a thread take a row,
// and join what the others have left of it. With `by_warps`, each warp has first joined its threads' parts.
template <class Segments>
__global__ void __launch_bounds__(gpu::block_threads)
    fold_row_chunks(const __grid_constant__ Segments segments, const RowChunk* chunks,
                    Partial<typename Segments::T>* parts, std::size_t first, std::size_t last, bool by_warps) {
  using T = typename Segments::T;
  constexpr bool all_count = Segments::all_count;
  __shared__ Cells<T, chunk_entries + gpu::block_threads> cells;
  __shared__ bool present[all_count ? 1 : chunk_entries];
  __shared__ unsigned heads[chunk_entries / 32]; // a bit for each entry that starts a row
  if (threadIdx.x < chunk_entries / 32) heads[threadIdx.x] = 0;

  const RowChunk own = chunks[blockIdx.x];
  const RowChunk next = chunks[blockIdx.x + 1];
  const std::size_t first_row = own.row < first ? first : own.row;
  const std::size_t last_row = lesser(next.row > own.row ? next.row : own.row + 1, last);
  const std::size_t begin = own.row < first ? segments.offsets[first] : own.entry;
  const auto count = static_cast<unsigned>((next.row > last ? segments.offsets[last] : next.entry) - begin);
  const auto place_of = [&](std::size_t entry) {
    return entry < begin ? 0U : static_cast<unsigned>(lesser(entry - begin, count));
  };

  // All loads come before the first store, so that they are in flight together.
  Unassigned<T[entries_of_a_thread]> loaded;
  bool counts[entries_of_a_thread];
#pragma unroll
  for (unsigned index = 0; index < entries_of_a_thread; ++index) {
    const unsigned at = index * gpu::block_threads + threadIdx.x;
    counts[index] = at < count && segments.counts(begin + at);
  }
  if (all_count && count > 0) {
#pragma unroll
    for (unsigned index = 0; index < entries_of_a_thread; ++index)
      loaded.value[index] = segments.source(begin + ::min(index * gpu::block_threads + threadIdx.x, count - 1));
  } else {
#pragma unroll
    for (unsigned index = 0; index < entries_of_a_thread; ++index)
      if (counts[index]) loaded.value[index] = segments.source(begin + index * gpu::block_threads + threadIdx.x);
  }
  __syncthreads();
  for (std::size_t row = first_row + threadIdx.x; row < last_row; row += gpu::block_threads)
    if (const unsigned at = place_of(segments.offsets[row]); at < count) atomicOr(&heads[at / 32], 1U << at % 32);
#pragma unroll
  for (unsigned index = 0; index < entries_of_a_thread; ++index) {
    const unsigned at = index * gpu::block_threads + threadIdx.x;
    if (counts[index]) cells[cell_of(at)] = loaded.value[index];
    if constexpr (!all_count) present[at] = counts[index];
  }
  __syncthreads();

  const auto take = [&](Partial<T>& total, unsigned at) {
    if (all_count || present[at]) total.append(cells[cell_of(at)], segments.op);
  };
  // From the right, so that each run's total ends up in its first cell.
  const unsigned mine = threadIdx.x * entries_of_a_thread;
  const unsigned my_heads = heads[mine / 32] >> mine % 32 & ((1U << entries_of_a_thread) - 1);
  Partial<T> run;
#pragma unroll
  for (unsigned index = entries_of_a_thread; index-- > 0;) {
    const unsigned at = mine + index;
    if (at >= count) continue;
    if (all_count || present[at]) {
      run.room.value = run.present ? segments.op(cells[cell_of(at)], run.room.value) : cells[cell_of(at)];
      run.present = true;
    }
    if (index > 0 && (my_heads >> index & 1) == 0) continue;
    cells[cell_of(at)] = run.room.value;
    if constexpr (!all_count) present[at] = run.present;
    run.present = false;
  }
  if (by_warps) {
    // The threads after this one whose first cells belong to the same row as its own.
    const unsigned ends =
        __ballot_sync(~0U, (my_heads & 1) != 0 || mine >= count) >> 1 | __ballot_sync(~0U, my_heads > 1) | 1U << 31;
    const auto reach = static_cast<unsigned>(__ffs(static_cast<int>(ends >> threadIdx.x % 32)) - 1);
    if (mine < count) take(run, mine);
    for (unsigned gap = 1; __any_sync(~0U, gap <= reach); gap *= 2) {
      __syncwarp();
      if (gap <= reach) take(run, mine + gap * entries_of_a_thread);
      __syncwarp();
      if (gap > reach || !run.present) continue;
      cells[cell_of(mine)] = run.room.value;
      if constexpr (!all_count) present[mine] = true;
    }
  }
  __syncthreads();

  for (std::size_t row = first_row + threadIdx.x; row < last_row; row += gpu::block_threads) {
    const std::size_t row_begin = segments.offsets[row];
    const std::size_t row_end = segments.offsets[row + 1];
    const unsigned from = place_of(row_begin);
    const unsigned to = place_of(row_end);
    Partial<T> total;
    if (from < to) take(total, from);
    const unsigned stride = (by_warps ? 32 : 1) * entries_of_a_thread;
    unsigned at = from;
    if (from % entries_of_a_thread != 0 && (at = (from | (entries_of_a_thread - 1)) + 1) < to) take(total, at);
#pragma unroll 4
    for (at = (at | (stride - 1)) + 1; at < to; at += stride) take(total, at);
    if (row_end - row_begin > chunk_entries) parts[blockIdx.x] = total;
    else segments.finish(row, total);
  }
}

// The thread of a long row's first chunk joins its parts.
template <class Segments>
__global__ void __launch_bounds__(gpu::block_threads)
    join_row_parts(const __grid_constant__ Segments segments, const RowChunk* chunks,
                   const Partial<typename Segments::T>* parts, std::size_t count) {
  const std::size_t mine = std::size_t{blockIdx.x} * gpu::block_threads + threadIdx.x;
  if (mine >= count) return;
  const RowChunk own = chunks[mine];
  if (chunks[mine + 1].row != own.row || segments.offsets[own.row] != own.entry) return;
  const std::size_t end = mine + divide_up(segments.offsets[own.row + 1] - own.entry, chunk_entries);
  Partial<typename Segments::T> total;
#pragma unroll 8
  for (std::size_t chunk = mine; chunk < end; ++chunk)
    if (const auto part = parts[chunk]; part.present) total.append(part.room.value, segments.op);
  segments.finish(own.row, total);
}

template <class Segments>
__global__ void __launch_bounds__(gpu::block_threads)
    fold_whole_rows(const __grid_constant__ Segments segments, std::size_t first, std::size_t last) {
  const std::size_t row = first + std::size_t{blockIdx.x} * gpu::block_threads + threadIdx.x;
  if (row < last) segments.fold_row(row);
}

// `range` has the chunks of the rows [first, last).
template <class Segments>
void fold_segments(const Queue& queue, const Segments& segments, [[maybe_unused]] const RowChunk* chunks,
                   [[maybe_unused]] const ChunkRange& range, std::size_t first, std::size_t last) {
  using T = typename Segments::T;
  const auto blocks = [](std::size_t threads) { return static_cast<unsigned>(divide_up(threads, gpu::block_threads)); };
  if constexpr (sizeof(T) > largest_chunked_accumulator) {
    launch(queue, fold_whole_rows<Segments>, blocks(last - first), gpu::block_threads, segments, first, last);
  } else {
    const std::size_t count = range.last - range.first;
    auto* const parts = static_cast<Partial<T>*>(queue.scratch(count * sizeof(Partial<T>)));
    // Scattered reads gain more from a large cache than from many blocks at once.
    const SharedMemory shared{.carveout = range.is_skewed ? 25U : 0U};
    launch(queue, fold_row_chunks<Segments>, shared, static_cast<unsigned>(count), gpu::block_threads, segments,
           chunks + range.first, parts, first, last, range.is_skewed);
    if (range.has_parts)
      launch(queue, join_row_parts<Segments>, blocks(count), gpu::block_threads, segments, chunks + range.first, parts,
             count);
  }
}

} // namespace asterism::detail::cuda
