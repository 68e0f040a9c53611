// Which kernels nvcc compiles for each pattern of call. The runtime launches them, as it does those from source.
#pragma once

#include <asterism/codelets/cuda/compiled_call.hpp>
#include <asterism/codelets/cuda/kernels.cuh>
#include <asterism/codelets/cuda/launch.cuh>

namespace asterism::detail::cuda {

// The structs below are the kernels' last parameter. Each overrides some of this.
struct CallData {
  static constexpr bool has_operator = true;
  static constexpr bool stores_total = false;
  static constexpr bool gives_errors = false;
  static constexpr bool every_entry_counts = true;
  static constexpr Walk walk = Walk::Runs;
  static constexpr int walked_axis = all_axes;
  using Sum = int;

  __device__ static void begin_writes() {}
  __device__ static void end_writes() {}
};

template <std::size_t Index, class T>
__host__ __device__ const std::size_t* offsets_in(const Slot<Index, SparseRowReader<T>>& slot) {
  return slot.reader.offsets;
}

template <class Sink, class Source>
struct MapData : CallData {
  static constexpr bool has_operator = false;
  Sink out;
  Source source;

  [[nodiscard]] __device__ const std::size_t* row_offsets() const { return offsets_in(source); }
};

template <class Source, class Operator>
struct FoldData : CallData {
  typename Source::value_type* out; // of a scan
  Source source;
  Operator op;
};

struct GreaterCode {
  __device__ std::size_t operator()(std::size_t a, std::size_t b) const { return a < b ? b : a; }
};

template <class Source, class T>
struct DepositData : FoldData<Source, GreaterCode> {
  using Sum = T;
  T* sums;
};

// `Summed` is void, or the type that the function passes to add_natively().
template <class Source, class Summed>
struct EachData : FoldData<Source, GreaterCode> {
  static constexpr bool gives_errors = true;

  __device__ static void begin_writes() {
    if constexpr (!std::is_void_v<Summed>) BlockSums<Summed>::of_this_block().clear();
  }
  __device__ static void end_writes() {
    if constexpr (!std::is_void_v<Summed>) BlockSums<Summed>::of_this_block().flush();
  }
};

template <Walk Way, bool Pairs, class Sink, class Source, class Operator>
struct LinesData : CallData {
  static constexpr bool stores_total = true;
  static constexpr Walk walk = Way;
  static constexpr int walked_axis = !Pairs ? all_axes : Way == Walk::Rows ? 1 : 0;
  Sink out;
  Source source;
  Operator op;
};

template <class Segments>
struct RowsData : CallData, Segments {
  static constexpr bool every_entry_counts = Segments::all_count;
  const RowChunk* chunks;

  [[nodiscard]] __device__ const std::size_t* row_offsets() const { return this->offsets; }
};

template <class Data, class Shape, gpu::KernelName... Names>
cudaKernel_t kernel_named(const Queue& queue, gpu::KernelName name) {
  static thread_local std::array<cudaKernel_t, gpu::kernel_names.size()> handles{};
  cudaKernel_t& handle = handles[static_cast<std::size_t>(name)];
  ((handle = handle == nullptr && name == Names ? handle_of(queue, kernel<Names, Data, Shape>) : handle), ...);
  return handle;
}

template <class Shape, gpu::KernelName First, gpu::KernelName... Others, class Data>
void run(const Queue& queue, Data data, unsigned chunks = gpu::most_chunks) {
  clear_padding(data);
  queue.run(queue, {{.kernel = First,
                     .threads = Shape::threads,
                     .batch = Shape::batch,
                     .width = Shape::width,
                     .loads = Shape::loads,
                     .chunks = chunks,
                     .writes = decltype(Data::source)::writes},
                    kernel_named<Data, Shape, First, Others...>,
                    sizeof(typename kernels::Kernels<Data, Shape>::ast_carry) / sizeof(std::uint64_t),
                    {&data, sizeof data}});
}

// `out` may be an element-wise input, but no other.
template <class Sink, class Source>
void map(const Queue& queue, const Sink& out, const Source& source) {
  using enum gpu::KernelName;
  using kernels::Sizes;
  constexpr std::size_t bytes = sizeof(typename Source::value_type);
  const MapData<Sink, Source> data{{}, out, source};
  if constexpr (requires { kept_reader_of(source); })
    if (kept_reader_of(source).data == out && source.grid.suits_one_colour(Source::rank))
      return run<Sizes<gpu::block_threads>, colour>(queue, data);
  if constexpr (reads_by_columns<decltype(source.function)> && bytes <= gpu::largest_batched_element)
    if (gpu::suits_squares(source.grid, bytes))
      return run<Sizes<gpu::block_threads, gpu::square_side(bytes)>, map_by_columns>(queue, data);
  if constexpr (Source::needs_neighbours) {
    if constexpr (gpu::has_wide_tile(Source::rank, bytes))
      if (queue.variant.wide && gpu::suits_wide_tile(source.grid, Source::rank, bytes))
        return run<Sizes<gpu::block_threads, gpu::wide_tile(bytes).depth, gpu::wide_tile(bytes).width>, stencil>(queue,
                                                                                                                 data);
    run<Sizes<gpu::block_threads, gpu::narrow_tile(bytes).depth>, stencil>(queue, data);
  } else if constexpr (requires { offsets_in(source); }) {
    run<Sizes<gpu::block_threads>, map_rows>(queue, data);
  } else {
    run<Sizes<gpu::block_threads, 1, std::is_pointer_v<Sink> ? pack_width_of<Source> : 1>, gpu::KernelName::map>(queue,
                                                                                                                 data);
  }
}

template <class Source, unsigned Batch>
using FoldSizes =
    kernels::Sizes<gpu::fold_threads(sizeof(typename Source::value_type)), Batch, pack_width_of<Source>, 4>;

// A plain fold has these too, so that a scan's two passes share that kernel.
template <class Source>
using ScanSizes = FoldSizes<Source, gpu::scan_run(sizeof(typename Source::value_type))>;

template <class Source, class Operator>
void reduce(const Queue& queue, const Source& source, const Operator& op) {
  using enum gpu::KernelName;
  const FoldData<Source, Operator> data{{}, nullptr, source, op};
  if constexpr (Source::writes) run<ScanSizes<Source>, fold, fold_totals>(queue, data);
  else run<ScanSizes<Source>, fold>(queue, data);
}

template <class Summed, class Source>
void for_each(const Queue& queue, const Source& source) {
  using enum gpu::KernelName;
  // Fewer blocks have fewer sums to flush.
  constexpr unsigned chunks = gpu::most_chunks / (std::is_void_v<Summed> ? 1 : 2);
  run<ScanSizes<Source>, fold, fold_totals>(queue, EachData<Source, Summed>{{{}, nullptr, source, {}}}, chunks);
}

template <class T, class Source>
void deposit(const Queue& queue, T* sums, const Source& source) {
  run<ScanSizes<Source>, gpu::KernelName::deposit>(queue, DepositData<Source, T>{{{}, nullptr, source, {}}, sums});
}

// `out` may be the input.
template <class Source, class Operator>
void scan(const Queue& queue, typename Source::value_type* out, const Source& source, const Operator& op) {
  run<ScanSizes<Source>, gpu::KernelName::scan, gpu::KernelName::fold, gpu::KernelName::scan_totals>(
      queue, FoldData<Source, Operator>{{}, out, source, op});
}

template <Walk Way, bool Pairs, class Sink, class Source, class Operator>
void fold_lines(const Queue& queue, const Sink& out, const Source& source, const Operator& op) {
  using enum gpu::KernelName;
  using Shape = FoldSizes<Source, Pairs ? gpu::pair_lines(sizeof(typename Source::value_type)) : 1>;
  const LinesData<Way, Pairs, Sink, Source, Operator> data{{}, out, source, op};
  if constexpr (Way != Walk::Cols && !Pairs) run<Shape, across, along, join_many_parts, join_few_parts>(queue, data);
  else run<Shape, across, join_many_parts, join_few_parts>(queue, data);
}

template <class Segments>
void fold_segments(const Queue& queue, const Segments& segments, const RowChunk* chunks) {
  using enum gpu::KernelName;
  using Shape = kernels::Sizes<gpu::block_threads>;
  const RowsData<Segments> data{{}, segments, chunks};
  if constexpr (sizeof(typename Segments::T) > largest_chunked_accumulator) run<Shape, whole_rows>(queue, data);
  else run<Shape, row_chunks, join_row_parts>(queue, data);
}

} // namespace asterism::detail::cuda
