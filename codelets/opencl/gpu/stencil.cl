// The twin of cuda/stencil.cuh. `settings.first` and `settings.last` count planes.

#define AST_DEPTH AST_BATCH
#define AST_DEPTH_STEP (AST_RANK == 1 ? AST_THREADS : 1)
#define AST_LAST (AST_RANK - 1)

AST_INLINE ast_position ast_tile_corner(ast_settings settings) {
  ast_position corner = {0};
  const uint thread = get_local_id(0);
  const uint block = get_group_id(0);
#if AST_RANK == 1
  corner.at[0] = (ulong)block * AST_THREADS * AST_DEPTH + thread;
#else
  const ast_tiling tiling = settings.tiling;
  const uint patch = block / tiling.column_blocks;
  const uint layer = patch / tiling.line_blocks;
  corner.at[AST_LAST] =
      ((ulong)(block % tiling.column_blocks) * tiling.columns + (thread & (tiling.columns - 1))) * AST_WIDTH;
  corner.at[AST_LAST - 1] = (ulong)(AST_RANK == 2 ? patch : patch % tiling.line_blocks) * tiling.lines +
                            (thread >> (31 - clz(tiling.columns)));
  if (AST_RANK == 3) corner.at[0] = layer;
  if (AST_RANK == 4) {
    corner.at[0] = layer / settings.grid.extent[1];
    corner.at[1] = layer % settings.grid.extent[1];
  }
  corner.at[0] *= AST_DEPTH;
#endif
  corner.at[0] += settings.first;
#pragma unroll
  for (int axis = 0; axis < AST_RANK; ++axis) corner.flat = corner.flat * settings.grid.extent[axis] + corner.at[axis];
  return corner;
}

AST_INLINE ast_position ast_moved(ast_grid grid, ast_position position, int down, int across, int reach) {
  position.at[0] += down * AST_DEPTH_STEP;
  position.at[AST_LAST] += across;
  position.flat += down * AST_DEPTH_STEP * ast_stride(grid, 0) + across;
  position.reach = reach;
  return position;
}

AST_INLINE void ast_compute_tile(ast_position corner, int reach, ast_settings settings AST_PARAMETERS) {
  const ast_grid grid = settings.grid;
  ast_result values[AST_DEPTH * AST_WIDTH];
#pragma unroll
  for (int index = 0; index < AST_DEPTH * AST_WIDTH; ++index) {
    const int down = index / AST_WIDTH;
    const int across = index % AST_WIDTH;
    ast_position cell = ast_moved(grid, corner, down, across, reach);
    if (AST_RANK > 1) {
      cell.before[0] = down;
      cell.after[0] = AST_DEPTH - 1 - down;
      cell.before[AST_LAST] = across;
      cell.after[AST_LAST] = AST_WIDTH - 1 - across;
      cell.past_corner = down * ast_stride(grid, 0) + across;
    }
    values[index] = AST_VALUE(cell);
  }
#pragma unroll
  for (int down = 0; down < AST_DEPTH; ++down) {
    const ulong flat = ast_moved(grid, corner, down, 0, reach).flat;
#if AST_WIDTH == 1 || !defined(AST_OUT)
#pragma unroll
    for (int across = 0; across < AST_WIDTH; ++across) AST_STORE(flat + across, values[down * AST_WIDTH + across]);
#else
    union {
      ast_result cells[AST_WIDTH];
      uint4 words;
    } row;
#pragma unroll
    for (int across = 0; across < AST_WIDTH; ++across) row.cells[across] = values[down * AST_WIDTH + across];
    *(__global uint4*)(AST_OUT + flat) = row.words;
#endif
  }
}

AST_KERNEL(stencil, AST_THREADS) {
  const ast_grid grid = settings.grid;
  const ast_position corner = ast_tile_corner(settings);
  if (corner.at[AST_LAST] >= grid.extent[AST_LAST]) return;
#if AST_RANK > 2
  if (corner.at[AST_LAST - 1] >= grid.extent[AST_LAST - 1]) return;
#endif
  const ast_position opposite = ast_moved(grid, corner, AST_DEPTH - 1, AST_WIDTH - 1, ast_inside);
  const bool complete = opposite.at[0] < settings.last;
  // OpenCL 1.2 has no vote, so a thread looks at both ends of its warp's columns to take the same path as the others.
  const ulong warp_columns = min(settings.tiling.columns, 32U) * AST_WIDTH - 1;
  ast_position low = corner;
  ast_position high = opposite;
  low.at[AST_LAST] &= ~warp_columns;
  high.at[AST_LAST] |= warp_columns;
  if (complete & ast_clears(grid, grid.margin, low, high)) {
    ast_compute_tile(corner, ast_inside, settings AST_ARGUMENTS);
  } else if (complete && settings.margins_fit && ast_clears(grid, grid.skipped, corner, opposite)) {
    ast_compute_tile(corner, ast_near, settings AST_ARGUMENTS);
  } else {
#pragma unroll 1
    for (int index = 0; index < AST_DEPTH * AST_WIDTH; ++index) {
      const ast_position cell = ast_moved(grid, corner, index / AST_WIDTH, index % AST_WIDTH, ast_anywhere);
      if (cell.at[0] < settings.last && ast_clears(grid, grid.skipped, cell, cell))
        AST_STORE(cell.flat, AST_VALUE(cell));
    }
  }
}
