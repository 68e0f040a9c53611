// Joins the generated part of a program to the kernels. That part defines:
//   ast_result                      what the function gives, or the accumulator
//   ast_carry                       the bytes of an ast_result, as a kernel argument
//   AST_PARAMETERS, AST_ARGUMENTS   the call's outputs and arguments, to declare and to pass on
//   ast_value, ast_combine          the user's function at a position, and the user's operator
//   AST_OPERATOR_PARAMETER, AST_OPERATOR   what the operator has captured, to declare and to pass on
//   ast_store                       puts a result into the outputs
//   AST_OUT                         the output, if it is one array of results
//   AST_OFFSETS                     where the rows of the call's sparse matrix start
//   AST_CHUNKS, AST_FLAGS           those of a fold of segments, which also has ast_wanted and ast_counts
//   ast_staged, ast_stage           what a fold of pairs keeps in local memory, and how to get it at a position

// All kernels have the same parameters, so that one piece of host code launches them.
#define AST_KERNEL(name, threads)                                                                                      \
  __kernel AST_GROUP_SIZE(threads) void name(__global uchar* total_bytes, const ast_settings settings,                 \
                                             const ast_carry carry AST_PARAMETERS)

#define AST_STORE(flat, value) ast_store(flat, value AST_ARGUMENTS)
#define AST_TOTALS ((__global ast_result*)total_bytes)
#define AST_VALUE(position) ast_value(settings.grid, position AST_ARGUMENTS)
#define AST_VALUE_AT(flat) AST_VALUE(ast_locate(settings.grid, flat))

// A fold or scan reads the call's arguments, or in its second step the totals of the first step's chunks.
#define AST_INPUT_PARAMETERS                                                                                           \
  const bool of_totals, __global uchar *total_bytes, const ast_settings settings AST_PARAMETERS
#define AST_INPUT(of_totals) of_totals, total_bytes, settings AST_ARGUMENTS
#define AST_READ(flat) (of_totals ? AST_TOTALS[flat] : AST_VALUE_AT(flat))

AST_INLINE ulong ast_chunk_begin(ast_settings settings) { return settings.first + get_group_id(0) * settings.chunk; }

AST_INLINE ulong ast_chunk_end(ast_settings settings) {
  return min(settings.last, ast_chunk_begin(settings) + settings.chunk);
}

// A fold that may still be empty.
typedef struct {
  ast_result value;
  bool present;
} ast_partial;

#ifdef AST_HAS_OPERATOR
#define ast_append(partial, next) ast_append_with(partial, next AST_OPERATOR)
AST_INLINE ast_partial ast_append_with(ast_partial partial, ast_result next AST_OPERATOR_PARAMETER) {
  partial.value = partial.present ? ast_combine(partial.value, next) : next;
  partial.present = true;
  return partial;
}

AST_INLINE ast_partial ast_carried(ast_carry carry, ast_settings settings) {
  const union {
    ast_carry bytes;
    ast_result value;
  } given = {carry};
  const ast_partial carried = {given.value, settings.has_carry != 0};
  return carried;
}

// All that comes before this work-group's chunk of a scan: the task's carry, then the chunks before it.
AST_INLINE ast_partial ast_before_chunk(ast_carry carry, __global uchar* total_bytes,
                                        ast_settings settings AST_OPERATOR_PARAMETER) {
  const ast_partial before = ast_carried(carry, settings);
  return get_group_id(0) > 0 ? ast_append(before, AST_TOTALS[get_group_id(0) - 1]) : before;
}
#endif
