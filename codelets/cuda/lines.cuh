// The operator must be associative. It sees real operands only, in order unless it is commutative.
#pragma once

#include <asterism/codelets/cuda/reduce.cuh>

namespace asterism::detail::cuda {

// Takes the totals of whole lines, or of their parts for a further launch.
template <class T, class Sink>
struct LineTotals {
  Sink out;
  std::size_t out_first; // where line 0 goes
  Carry<T> start;
  T* of_parts;
  std::size_t parts;

  template <class Operator>
  __device__ void put(std::size_t first, std::size_t line, std::size_t part, const T& total, const Operator& op) const {
    if (parts > 1) of_parts[(line - first) * parts + part] = total;
    else store(out, out_first + line, start.present ? op(start.total.value, total) : total);
  }
};

template <class Value>
struct StagedReader {
  const Value* values;
};

// The whole block calls it. The side that all its lines walk is read into shared memory.
template <int Axis, std::size_t Slots, std::size_t Index, class Reader>
__device__ const Reader& stage(const Slot<Index, Reader>& slot, const Grid& /*grid*/, std::size_t /*begin*/,
                               unsigned /*count*/) {
  return slot.reader;
}

template <int Axis, std::size_t Slots, std::size_t Index, class Reader,
          class Value = typename SideReader<Axis, Reader>::Value>
  requires(sizeof(Value) * Slots * line_block <= gpu::most_staged_bytes && std::is_trivially_copyable_v<Value>)
__device__ StagedReader<Value> stage(const Slot<Index, SideReader<Axis, Reader>>& slot, const Grid& grid,
                                     std::size_t begin, unsigned count) {
  static_assert(line_block == gpu::block_threads);
  __shared__ Cells<Value, line_block, std::max(alignof(Value), wide_bytes)> cells;
  if (threadIdx.x < count) cells[threadIdx.x] = slot.reader.at(grid, begin + threadIdx.x);
  return {&cells[0]};
}

template <class Reader, int Rank>
__device__ decltype(auto) read_step(const Reader& reader, const Grid& grid, const Position<Rank>& position,
                                    unsigned /*step*/) {
  return reader(grid, position);
}

template <class Value, int Rank>
__device__ Value read_step(const StagedReader<Value>& reader, const Grid& /*grid*/, const Position<Rank>& /*position*/,
                           unsigned step) {
  return reader.values[step];
}

template <bool Pairs, class T, unsigned Count, class Lines, class Source, class Operator, class... Readers>
__device__ __forceinline__ void fold_block(T (&totals)[Count], const Lines (&lines)[Count], const Source& source,
                                           const Operator& op, std::size_t begin, unsigned count,
                                           const Readers&... readers) {
  const auto operand = [&](unsigned index, unsigned step) {
    [[maybe_unused]] const auto position = lines[index].at(source.grid, begin + step);
    return result_of<T>(source.function, read_step(readers, source.grid, position, step)...);
  };
  if constexpr (Pairs) __syncthreads();
#pragma unroll
  for (unsigned index = 0; index < Count; ++index) totals[index] = operand(index, 0);
#pragma unroll 4
  for (unsigned step = 1; step < count; ++step)
#pragma unroll
    for (unsigned index = 0; index < Count; ++index) totals[index] = op(totals[index], operand(index, step));
  if constexpr (Pairs) __syncthreads();
}

template <Walk Way, bool Pairs, class Result, unsigned Count, class Lines, int Rank, class Function, class... Slots,
          class Operator>
__device__ __forceinline__ void stage_and_fold(Result (&totals)[Count], const Lines (&lines)[Count],
                                               const Source<Result, Rank, Function, Slots...>& source,
                                               const Operator& op, std::size_t begin, unsigned count) {
  constexpr int walked_axis = !Pairs ? all_axes : Way == Walk::Rows ? 1 : 0;
  fold_block<Pairs>(
      totals, lines, source, op, begin, count,
      stage<walked_axis, sizeof...(Slots)>(static_cast<const Slots&>(source), source.grid, begin, count)...);
}

template <bool Pairs, class T>
inline constexpr unsigned lines_of_a_thread = Pairs ? gpu::pair_lines(sizeof(T)) : 1;

// A thread folds one part of its lines, which are a block apart.
template <Walk Way, bool Pairs, class Totals, class Source, class Operator>
__global__ void __launch_bounds__(gpu::block_threads)
    fold_across(const __grid_constant__ Totals totals, const __grid_constant__ Source source,
                const __grid_constant__ Operator op, std::size_t first, std::size_t last, std::size_t part_length) {
  using T = typename Source::value_type;
  constexpr unsigned count = lines_of_a_thread<Pairs, T>;
  const std::size_t mine = first + std::size_t{blockIdx.x} * gpu::block_threads * count + threadIdx.x;
  // With pairs, a thread past the end still helps to fill the shared memory.
  if (!Pairs && mine >= last) return;
  Line<Way, Source::rank> lines[count];
#pragma unroll
  for (unsigned index = 0; index < count; ++index)
    lines[index] = lines[index].numbered(source.grid, lesser(mine + index * gpu::block_threads, last - 1));
  const std::size_t part_begin = blockIdx.y * part_length;
  const std::size_t end = lesser(part_begin + part_length, lines[0].operands(source.grid));
  Unassigned<T[count]> folded;
  for (std::size_t begin = part_begin; begin < end; begin += line_block) {
    Unassigned<T[count]> block;
    stage_and_fold<Way, Pairs>(block.value, lines, source, op, begin,
                               static_cast<unsigned>(lesser(end - begin, line_block)));
#pragma unroll
    for (unsigned index = 0; index < count; ++index)
      folded.value[index] = begin == part_begin ? block.value[index] : op(folded.value[index], block.value[index]);
  }
#pragma unroll
  for (unsigned index = 0; index < count; ++index)
    if (const std::size_t line = mine + index * gpu::block_threads; line < last && part_begin < end)
      totals.put(first, line, blockIdx.y, folded.value[index], op);
}

// A block folds one part of one line.
template <Walk Way, class Totals, class Source, class Operator>
__global__ void __launch_bounds__(fold_threads<typename Source::value_type>)
    fold_along(const __grid_constant__ Totals totals, const __grid_constant__ Source source,
               const __grid_constant__ Operator op, bool commutative, std::size_t first, std::size_t part_length) {
  using T = typename Source::value_type;
  const std::size_t line = first + blockIdx.x;
  const std::size_t start = line * source.grid.line_length;
  const std::size_t begin = blockIdx.y * part_length;
  const std::size_t end = lesser(begin + part_length, Line<Way, Source::rank>{line, 0}.operands(source.grid));
  if (begin >= end) return;
  const T& total = fold_range<T>(source, op, commutative, start + begin, start + end);
  if (threadIdx.x == 0) totals.put(first, line, blockIdx.y, total, op);
}

template <Walk Way, bool Pairs, class Totals, class Source, class Operator>
void launch_lines(const Queue& queue, const gpu::LineLaunch& plan, const Totals& totals, const Source& source,
                  const Operator& op, bool commutative, std::size_t first, std::size_t last) {
  using T = typename Source::value_type;
  const auto blocks = [&](std::size_t lines_of_a_block) {
    return dim3(static_cast<unsigned>(divide_up(last - first, lines_of_a_block)), static_cast<unsigned>(plan.parts));
  };
  if constexpr (Way != Walk::Cols && !Pairs)
    if (plan.along)
      return launch(queue, fold_along<Way, Totals, Source, Operator>, blocks(1), fold_threads<T>, totals, source, op,
                    commutative, first, plan.part);
  launch(queue, fold_across<Way, Pairs, Totals, Source, Operator>,
         blocks(gpu::block_threads * lines_of_a_thread<Pairs, T>), gpu::block_threads, totals, source, op, first, last,
         plan.part);
}

// Stores the lines [first, last), each on top of `start`, which is in host memory or null.
template <Walk Way, bool Pairs, class Sink, class Source, class Operator, class T = typename Source::value_type>
void fold_lines(const Queue& queue, const Sink& out, const Source& source, const Operator& op, bool commutative,
                const typename Source::value_type* start, std::size_t first, std::size_t last) {
  const std::size_t lines = last - first;
  const gpu::LineLaunch plan =
      gpu::line_launch(source.grid, Pairs, lines, gpu::block_threads * lines_of_a_thread<Pairs, T>);
  LineTotals<T, Sink> totals{out, 0, carry_of<T>(start), nullptr, plan.parts};
  if (plan.parts > 1) totals.of_parts = static_cast<T*>(queue.scratch(lines * plan.parts * sizeof(T)));
  launch_lines<Way, Pairs>(queue, plan, totals, source, op, commutative, first, last);
  if (plan.parts == 1) return;

  // Only one line can be short: the bands of a matrix are never long enough to have parts.
  const std::size_t last_operands = Line<Way, Source::rank>::numbered(source.grid, last - 1).operands(source.grid);
  ArraySource<T> parts = array_source<T>(totals.of_parts);
  parts.grid.extent[0] = (lines - 1) * plan.parts + divide_up(last_operands, plan.part);
  parts.grid.line_length = plan.parts;
  parts.grid.interleaved_lines = 1;
  totals.out_first = first;
  totals.parts = 1;
  launch_lines<Walk::Runs, false>(queue, {plan.parts >= gpu::least_parts_along, plan.parts, 1}, totals, parts, op,
                                  commutative, 0, lines);
}

} // namespace asterism::detail::cuda
