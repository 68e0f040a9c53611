// Gives the kernels what kernels/kernel.cl lists, where the generated part of a program does not.

// All kernels have the same parameters, so that one piece of host code launches them.
#define AST_KERNEL(name, threads)                                                                                      \
  __kernel AST_GROUP_SIZE(threads) void name(__global uchar* total_bytes, const ast_settings settings,                 \
                                             const ast_carry carry AST_PARAMETERS)

#if !AST_IS_FIXED
#define AST_GRID settings.grid
#define AST_TILING settings.tiling
#define AST_COMMUTATIVE settings.commutative
#endif

#ifdef AST_OUT
#define AST_HAS_OUT 1
#else
#define AST_HAS_OUT 0
#define AST_OUT ((__global ast_result*)0)
#endif

#ifdef __CUDACC_RTC__
#define AST_LAST_GROUP_JOINS 1
#define AST_RESULT ((ast_result*)settings.result)
#else
#define AST_LAST_GROUP_JOINS 0
#define AST_RESULT AST_TOTALS
#endif

#define AST_BEGIN_WRITES
#define AST_END_WRITES

AST_INLINE void ast_row_of_values(ast_result* values, const ast_grid grid, ulong flat AST_PARAMETERS) {
  values[0] = ast_value(grid, ast_locate(grid, flat) AST_ARGUMENTS);
}

AST_INLINE void ast_store_row(ulong flat, const ast_result* values AST_PARAMETERS) {
#if AST_HAS_OUT && AST_WIDTH > 1
  union {
    ast_result cells[AST_WIDTH];
    uint4 four;
    uint2 two;
  } row;
#pragma unroll
  for (int index = 0; index < AST_WIDTH; ++index) row.cells[index] = values[index];
  if (sizeof row.cells == sizeof(uint4)) *(__global uint4*)(AST_OUT + flat) = row.four;
  else *(__global uint2*)(AST_OUT + flat) = row.two;
#else
#pragma unroll
  for (int index = 0; index < AST_WIDTH; ++index) ast_store(flat + index, values[index] AST_ARGUMENTS);
#endif
}

#ifdef AST_OPERATOR
AST_INLINE ast_result ast_value_of_carry(ast_carry carry) {
  const union {
    ast_carry bytes;
    ast_result value;
  } given = {carry};
  return given.value;
}
#endif
