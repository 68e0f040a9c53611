// What all kernels share. The files in this folder are both OpenCL C and CUDA C++. A program that is built at run time
// has them after its generated part and opencl/source.cl, and nvcc reads them within cuda/kernels.cuh. Either defines:
//   AST_KERNEL                      the head of a kernel, whose parameters are `total_bytes`, `settings` and `carry`
//   AST_PARAMETERS, AST_ARGUMENTS   the call's outputs and arguments, to declare and to pass on
//   AST_GRID, AST_TILING            those of `settings`, or constants in their place
//   AST_RANK, AST_THREADS, AST_BATCH, AST_WIDTH and the other numbers of a KernelShape
//   ast_result                      what the function gives, or the accumulator
//   ast_value, ast_row_of_values    the user's function at a position, and at AST_WIDTH positions in a row
//   ast_store, ast_store_row        put one result into the outputs, and AST_WIDTH of them
//   AST_HAS_OUT, AST_OUT            whether the output is one array of results, and that array
//   ast_combine                     the user's operator
//   AST_OPERATOR_PARAMETER, AST_OPERATOR   what the operator has captured, to declare and to pass on
//   ast_value_of_carry              the result whose bytes `carry` has
// The files that need more say so.

#define AST_STORE(flat, value) ast_store(flat, value AST_ARGUMENTS)
#define AST_TOTALS ((__global ast_result*)total_bytes)
#define AST_VALUE(position) ast_value(AST_GRID, position AST_ARGUMENTS)
#define AST_VALUE_AT(flat) AST_VALUE(ast_locate(AST_GRID, flat))

// A fold or scan reads the call's arguments, or in its second step the totals of the first step's chunks.
#define AST_INPUT_PARAMETERS                                                                                           \
  const bool of_totals, __global uchar *total_bytes, const ast_settings settings AST_PARAMETERS
#define AST_INPUT(of_totals) of_totals, total_bytes, settings AST_ARGUMENTS
#define AST_READ(flat) (of_totals ? AST_TOTALS[flat] : AST_VALUE_AT(flat))

AST_INLINE ulong ast_chunk_begin(ast_settings settings) { return settings.first + get_group_id(0) * settings.chunk; }

AST_INLINE ulong ast_chunk_end(ast_settings settings) {
  return min(settings.last, ast_chunk_begin(settings) + settings.chunk);
}

#ifdef AST_OPERATOR

// A fold that may still be empty.
typedef struct {
  ast_result value;
  bool present;
} ast_partial;

#define ast_append(partial, next) ast_append_with(partial, next AST_OPERATOR)
AST_INLINE ast_partial ast_append_with(ast_partial partial, ast_result next AST_OPERATOR_PARAMETER) {
  partial.value = partial.present ? ast_combine(partial.value, next) : next;
  partial.present = true;
  return partial;
}

AST_INLINE ast_partial ast_carried(ast_carry carry, ast_settings settings) {
  const ast_partial carried = {ast_value_of_carry(carry), settings.has_carry != 0};
  return carried;
}

// All that comes before this work-group's chunk of a scan: the task's carry, then the chunks before it.
AST_INLINE ast_partial ast_before_chunk(ast_carry carry, __global uchar* total_bytes,
                                        ast_settings settings AST_OPERATOR_PARAMETER) {
  const ast_partial before = ast_carried(carry, settings);
  return get_group_id(0) > 0 ? ast_append(before, AST_TOTALS[get_group_id(0) - 1]) : before;
}

#endif
