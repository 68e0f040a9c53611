// Lets nvcc read the files of kernels/ as the members of a template, over the typed readers and sinks of a call.
#pragma once

#include <asterism/codelets/common/segments.hpp>
#include <asterism/codelets/common/sums.hpp>
#include <asterism/codelets/cuda/packs.cuh>
#include <asterism/codelets/cuda/sides.cuh>

// Programs often have macros with these of OpenCL's names.
#pragma push_macro("uchar")
#pragma push_macro("uint")
#pragma push_macro("ulong")
#pragma push_macro("barrier")
#pragma push_macro("clz")
#undef uchar
#undef uint
#undef ulong
#undef barrier
#undef clz

namespace asterism::detail::cuda {
namespace kernels {

using uchar = unsigned char;
using uint = unsigned;
using ulong = unsigned long;

inline constexpr int CLK_LOCAL_MEM_FENCE = 1;
inline constexpr int CLK_GLOBAL_MEM_FENCE = 2;

__device__ inline ulong get_group_id(int /*axis*/) { return blockIdx.x; }
__device__ inline ulong get_local_id(int /*axis*/) { return threadIdx.x; }
__device__ inline ulong get_global_id(int /*axis*/) { return ulong{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ __forceinline__ void barrier(int /*flags*/) { __syncthreads(); }
__device__ inline uint clz(uint word) { return static_cast<uint>(__clz(static_cast<int>(word))); }
__device__ inline uint clz(ulong word) { return static_cast<uint>(__clzll(static_cast<long long>(word))); }
__device__ inline uint atomic_inc(uint* at) { return atomicAdd(at, 1U); }
__device__ inline uint atomic_or(uint* at, uint bits) { return atomicOr(at, bits); }

template <gpu::KernelName>
struct Named {};

template <std::size_t Count>
struct Words {
  ulong words[Count];
};

// The numbers of a KernelShape, which kernels cannot take as one template argument.
template <unsigned Threads, unsigned Batch = 1, unsigned Width = 1, unsigned Loads = 1>
struct Sizes {
  static constexpr unsigned threads = Threads, batch = Batch, width = Width, loads = Loads;
};

#define __global
#define __local __shared__
#define AST_LOCAL_SPACE
#define AST_INLINE static __device__ __forceinline__
#define AST_KERNEL(name, threads)                                                                                      \
  AST_INLINE void run(Named<gpu::KernelName::name>, uchar* total_bytes, const ast_settings& settings,                  \
                      const ast_carry& carry AST_PARAMETERS)
#define AST_PARAMETERS , const Data& call
#define AST_ARGUMENTS , call
#define AST_OPERATOR_PARAMETER AST_PARAMETERS
#define AST_OPERATOR AST_ARGUMENTS
#define ast_combine(a, b) ast_result(call.op(a, b))
#define AST_GRID call.source.grid
#define AST_TILING settings.tiling
#define AST_COMMUTATIVE settings.commutative
#define AST_RESULT reinterpret_cast<ast_result*>(settings.result)
#define AST_OUT array_of(call.out)
#define AST_OFFSETS call.row_offsets()
#define AST_CHUNKS reinterpret_cast<const ulong*>(call.chunks)
#define AST_FLAGS call.flags
#define AST_SUMS call.sums
#define AST_BEGIN_WRITES Data::begin_writes()
#define AST_END_WRITES Data::end_writes()
#define AST_LAST_GROUP_JOINS 1
#define AST_FOLDS_TILES 0
#define AST_REPRODUCIBLE 0

// C leaves variables unset, and has no `if constexpr`.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 111, 128, 177, 185, 186, 549, 550

// `Data` is one of the structs in calls.cuh.
template <class Data, class Shape>
struct Kernels {
  using Source = decltype(Data::source);
  using T = typename Source::value_type;

  static constexpr int AST_RANK = Source::rank;
  static constexpr int AST_THREADS = Shape::threads;
  static constexpr int AST_LINE_THREADS = Shape::threads;
  static constexpr int AST_BATCH = Shape::batch;
  static constexpr int AST_WIDTH = Shape::width;
  static constexpr int AST_LOADS = Shape::loads;
  static constexpr unsigned AST_COLOUR_PAIRS = gpu::colour_pairs;
  static constexpr unsigned AST_COLOUR_PLANES = gpu::colour_planes(AST_RANK);
  static constexpr int AST_LINE_BLOCK = line_block;
  static constexpr int AST_CHUNK_ENTRIES = chunk_entries;
  static constexpr bool AST_IS_FIXED = false;
  static constexpr bool AST_WRITES = Source::writes;
  static constexpr bool AST_HAS_SUMS = requires(Data data) { data.sums; };
  static constexpr int AST_OWN_SUM_BYTES = gpu::own_sum_bytes;
  static constexpr bool AST_STORES_TOTAL = Data::stores_total;
  static constexpr bool AST_ALL_COUNT = Data::every_entry_counts;
  static constexpr bool AST_HAS_OUT = std::is_same_v<decltype(Data::out), T*> && std::is_trivially_copyable_v<T>;
  static constexpr int AST_STAGED_WORDS = AST_HAS_OUT ? gpu::staged_words(sizeof(T), alignof(T)) : 0;

  using ast_result = Variable<T>;
  using ast_carry = Words<Data::has_operator ? divide_up(sizeof(T), sizeof(ulong)) : 1>;
  using ast_sum = typename Data::Sum;
  using ast_settings = gpu::KernelSettings;
  using ast_tiling = gpu::StencilTiling;
  using ast_index = ulong;
  using ast_grid = Grid;
  using ast_position = Position<AST_RANK>;
  using ast_line = Line<Data::walk, AST_RANK>;
  using ast_reach = Reach;
  static constexpr Reach ast_inside = Reach::Inside;
  static constexpr Reach ast_near = Reach::Near;
  static constexpr Reach ast_anywhere = Reach::Anywhere;

  AST_INLINE ast_position ast_locate(const Grid& grid, ulong flat) { return grid.locate<AST_RANK>(flat); }
  AST_INLINE ulong ast_plane(const Grid& grid) { return grid.plane(AST_RANK); }
  AST_INLINE bool ast_clears(const Grid& grid, const ulong (&border)[max_rank], const ast_position& low,
                             const ast_position& high) {
    return grid.clears<AST_RANK>(border, low, high);
  }
  AST_INLINE ast_line ast_line_numbered(const Grid& grid, ulong number) { return ast_line::numbered(grid, number); }
  AST_INLINE ulong ast_operands(const Grid& grid, const ast_line& line) { return line.operands(grid); }
  AST_INLINE ast_position ast_operand_at(const Grid& grid, const ast_line& line, ulong step) {
    return line.at(grid, step);
  }

  AST_INLINE ast_result ast_value(const Grid& /*grid*/, const ast_position& position AST_PARAMETERS) {
    return call.source(position);
  }
  AST_INLINE void ast_row_of_values(ast_result* values, const Grid& /*grid*/, ulong flat AST_PARAMETERS) {
    if constexpr (AST_WIDTH == 1) values[0] = call.source(flat);
    else load_pack(values, call.source, flat);
  }
  AST_INLINE bool ast_wanted(const Grid& /*grid*/, const ast_position& row AST_PARAMETERS) { return call.wanted(row); }
  AST_INLINE bool ast_counts(const Grid& /*grid*/, const ast_position& entry AST_PARAMETERS) {
    return call.counts(entry);
  }

  AST_INLINE bool ast_is_error([[maybe_unused]] const ast_result& value) {
    if constexpr (Data::gives_errors) return value != 0;
    else return false;
  }
  AST_INLINE void ast_add_atomically(ast_sum* sum, ast_sum amount) { add_atomically(sum, amount); }

  using ast_staged = Side<Data::walked_axis, Source>;
  static constexpr bool AST_STAGES = !std::is_empty_v<ast_staged>;
  AST_INLINE ast_staged ast_stage(const Grid& /*grid*/, const ast_position& position AST_PARAMETERS) {
    return ast_staged::at(call.source, position);
  }
  AST_INLINE ast_result ast_value_with(const ast_staged& staged, const Grid& /*grid*/,
                                       const ast_position& position AST_PARAMETERS) {
    return staged.value_of(call.source, position);
  }

  AST_INLINE void ast_store(ulong flat, const T& value AST_PARAMETERS) { store(call.out, flat, value); }
  AST_INLINE void ast_store_row(ulong flat, const ast_result* values AST_PARAMETERS) {
    if constexpr (AST_HAS_OUT && AST_WIDTH > 1 && sizeof(T) * AST_WIDTH % 4 == 0) {
      store_together<sizeof(T) * AST_WIDTH>(call.out + flat, values);
    } else {
#pragma unroll
      for (int index = 0; index < AST_WIDTH; ++index) ast_store(flat + index, values[index], call);
    }
  }
  AST_INLINE ast_result* array_of([[maybe_unused]] const decltype(Data::out)& out) {
    if constexpr (AST_HAS_OUT) return reinterpret_cast<ast_result*>(out);
    else return nullptr;
  }

  AST_INLINE ast_result ast_value_of_carry(const ast_carry& carry) {
    ast_result value;
    memcpy(static_cast<void*>(&value), &carry, sizeof(T));
    return value;
  }

  // clang-format off
#include <asterism/codelets/kernels/kernel.cl>
#include <asterism/codelets/kernels/staging.cl>
#include <asterism/codelets/kernels/map.cl>
#include <asterism/codelets/kernels/columns.cl>
#include <asterism/codelets/kernels/sparse_rows.cl>
#include <asterism/codelets/kernels/stencil.cl>
#include <asterism/codelets/kernels/colour.cl>
#include <asterism/codelets/kernels/reduce.cl>
#include <asterism/codelets/kernels/totals.cl>
#include <asterism/codelets/kernels/fold.cl>
#include <asterism/codelets/kernels/deposit.cl>
#include <asterism/codelets/kernels/scan.cl>
#include <asterism/codelets/kernels/lines.cl>
#include <asterism/codelets/kernels/segments.cl>
#include <asterism/codelets/kernels/row_chunks.cl>
  // clang-format on
};

#pragma nv_diagnostic pop

} // namespace kernels

template <gpu::KernelName Name, class Source, class Shape>
inline constexpr unsigned least_blocks =
    Name == gpu::KernelName::stencil
        ? gpu::stencil_groups(Source::rank, sizeof(typename Source::value_type), Shape::batch)
        : 0;

template <gpu::KernelName Name, class Data, class Shape>
__global__ void __launch_bounds__(Shape::threads, least_blocks<Name, decltype(Data::source), Shape>)
    kernel(unsigned char* total_bytes, const __grid_constant__ gpu::KernelSettings settings,
           const __grid_constant__ typename kernels::Kernels<Data, Shape>::ast_carry carry,
           const __grid_constant__ Data call) {
  kernels::Kernels<Data, Shape>::run(kernels::Named<Name>{}, total_bytes, settings, carry, call);
}

} // namespace asterism::detail::cuda

// The user's file comes next.
#pragma pop_macro("uchar")
#pragma pop_macro("uint")
#pragma pop_macro("ulong")
#pragma pop_macro("barrier")
#pragma pop_macro("clz")
#undef AST_ARGUMENTS
#undef AST_BEGIN_STAGING
#undef AST_BEGIN_WRITES
#undef AST_CELL
#undef AST_CHUNKS
#undef AST_COMMUTATIVE
#undef AST_COUNTS
#undef AST_DEPTH_STEP
#undef AST_END_WRITES
#undef AST_FINISH_LINE
#undef AST_FINISH_ROW
#undef AST_FLAGS
#undef AST_FOLDS_BY_WARPS
#undef AST_FOLDS_TILES
#undef AST_FOLD_CELLS
#undef AST_FOLD_RANGE
#undef AST_GRID
#undef AST_INLINE
#undef AST_INPUT
#undef AST_INPUT_PARAMETERS
#undef AST_IS_PRESENT
#undef AST_JOIN_TOTALS
#undef AST_KERNEL
#undef AST_LAST
#undef AST_LAST_GROUP_JOINS
#undef AST_LEAVE_TOTAL
#undef AST_LOCAL_SPACE
#undef AST_NEXT_TO_LAST
#undef AST_OFFSETS
#undef AST_OPERAND
#undef AST_OPERATOR
#undef AST_OPERATOR_PARAMETER
#undef AST_OUT
#undef AST_OWN_ENTRIES
#undef AST_PARAMETERS
#undef AST_PARTS
#undef AST_PLACE_OF
#undef AST_PUT
#undef AST_READ
#undef AST_REPRODUCIBLE
#undef AST_RESULT
#undef AST_SINK
#undef AST_STORE
#undef AST_SUMS
#undef AST_TAKE
#undef AST_TILE
#undef AST_TILING
#undef AST_TOTALS
#undef AST_VALUE
#undef AST_VALUE_AT
#undef __global
#undef __local
#undef ast_append
#undef ast_combine
