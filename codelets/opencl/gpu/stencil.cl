// The twin of cuda/stencil.cuh. `settings.first` and `settings.last` count planes.

#define AST_STEP (AST_RANK == 1 ? AST_THREADS : 1)

AST_INLINE ast_position ast_column_top(ast_settings settings) {
  ast_position top = {0, {0, 0, 0, 0}, ast_anywhere};
  const uint thread = get_local_id(0);
  const uint block = get_group_id(0);
#if AST_RANK == 1
  top.at[0] = settings.first + (ulong)block * AST_THREADS * AST_BATCH + thread;
#else
  const uint column_bits = 31 - clz(settings.columns);
  top.at[AST_RANK - 1] = ((ulong)(block % settings.column_blocks) << column_bits) + (thread & (settings.columns - 1));
  ulong line = (ulong)(block / settings.column_blocks) * (AST_THREADS >> column_bits) + (thread >> column_bits);
#pragma unroll
  for (int axis = AST_RANK - 2; axis > 0; --axis) {
    top.at[axis] = line % settings.grid.extent[axis];
    line /= settings.grid.extent[axis];
  }
  top.at[0] = settings.first + line * AST_BATCH;
#endif
#pragma unroll
  for (int axis = 0; axis < AST_RANK; ++axis) top.flat = top.flat * settings.grid.extent[axis] + top.at[axis];
  return top;
}

AST_INLINE ast_position ast_cell(ast_grid grid, ast_position top, uint index, int reach) {
  top.at[0] += index * AST_STEP;
  top.flat += index * AST_STEP * ast_stride(grid, 0);
  top.reach = reach;
  return top;
}

AST_INLINE void ast_compute_column(__global ast_result* out, ast_position top, int reach,
                                   ast_settings settings AST_PARAMETERS) {
  ast_result values[AST_BATCH];
#pragma unroll
  for (uint index = 0; index < AST_BATCH; ++index)
    values[index] = AST_VALUE(ast_cell(settings.grid, top, index, reach));
#pragma unroll
  for (uint index = 0; index < AST_BATCH; ++index) out[ast_cell(settings.grid, top, index, reach).flat] = values[index];
}

AST_KERNEL(stencil, AST_THREADS) {
  const ast_grid grid = settings.grid;
  const ast_position top = ast_column_top(settings);
  if (top.at[AST_RANK - 1] >= grid.extent[AST_RANK - 1]) return;
  const ast_position bottom = ast_cell(grid, top, AST_BATCH - 1, ast_inside);
  const bool complete = bottom.at[0] < settings.last;
  // OpenCL 1.2 has no vote, so a thread looks at both ends of its 32 columns to take the same path as its warp.
  ast_position left = top;
  ast_position right = bottom;
  left.at[AST_RANK - 1] &= ~31UL;
  right.at[AST_RANK - 1] |= 31;
  if (complete & ast_clears(grid, grid.margin, AST_RANK, left) & ast_clears(grid, grid.margin, AST_RANK, right)) {
    ast_compute_column(AST_OUT, top, ast_inside, settings AST_ARGUMENTS);
  } else if (complete && settings.margins_fit && ast_clears(grid, grid.skipped, AST_RANK, top) &&
             ast_clears(grid, grid.skipped, 1, bottom)) {
    ast_compute_column(AST_OUT, top, ast_near, settings AST_ARGUMENTS);
  } else {
#pragma unroll 1
    for (uint index = 0; index < AST_BATCH; ++index) {
      const ast_position cell = ast_cell(grid, top, index, ast_anywhere);
      if (cell.at[0] < settings.last && ast_clears(grid, grid.skipped, AST_RANK, cell))
        AST_OUT[cell.flat] = AST_VALUE(cell);
    }
  }
}
