// A work-group computes a patch of the grid, and each thread a tile of it: AST_BATCH cells along the first axis, by
// AST_WIDTH along the last. Neighbours within the tile are shared in registers and the others in the L1 cache, so no
// radius is too wide for a patch. `settings.first` and `settings.last` count planes.

// A vector has one axis only, so a thread's cells are a work-group apart there.
#define AST_DEPTH_STEP (AST_RANK == 1 ? AST_THREADS : 1)
#define AST_LAST (AST_RANK - 1)
#define AST_NEXT_TO_LAST (AST_RANK > 1 ? AST_RANK - 2 : 0)

// The results go to the outputs, or into a thread's total where a fold is fused with the stencil.
#if AST_FOLDS_TILES
typedef ast_partial* ast_sink;
#define AST_SINK(flat, value) (*sink = ast_append(*sink, value))
#else
typedef ast_staging ast_sink;
#define AST_SINK(flat, value) ast_stage_or_store(sink, flat, value AST_ARGUMENTS)
#endif

AST_INLINE ast_position ast_tile_corner(ast_grid grid, ast_tiling tiling, uint patch, ulong first_plane) {
  ast_position corner = ast_locate(grid, 0);
  const uint thread = get_local_id(0);
  if (AST_RANK == 1) {
    corner.at[0] = (ulong)patch * AST_THREADS * AST_BATCH + thread;
  } else {
    const uint band = patch / tiling.column_blocks;
    const uint layer = band / tiling.line_blocks;
    corner.at[AST_LAST] =
        ((ast_index)(patch % tiling.column_blocks) * tiling.columns + (thread & (tiling.columns - 1))) * AST_WIDTH;
    corner.at[AST_NEXT_TO_LAST] = (ast_index)(AST_RANK == 2 ? band : band % tiling.line_blocks) * tiling.lines +
                                  (thread >> (31 - clz(tiling.columns)));
    if (AST_RANK == 3) corner.at[0] = layer;
    if (AST_RANK == 4) {
      corner.at[0] = layer / grid.extent[1];
      corner.at[1 % AST_RANK] = layer % grid.extent[1];
    }
    corner.at[0] *= AST_BATCH;
  }
  corner.at[0] = (ast_index)(corner.at[0] + first_plane);
  ast_index flat = 0;
#pragma unroll
  for (int axis = 0; axis < AST_RANK; ++axis) flat = flat * grid.extent[axis] + corner.at[axis];
  corner.flat = flat;
  return corner;
}

AST_INLINE ast_position ast_moved(ast_grid grid, ast_position position, int down, int across, ast_reach reach) {
  position.at[0] += down * AST_DEPTH_STEP;
  position.at[AST_LAST] += across;
  position.flat += down * AST_DEPTH_STEP * ast_plane(grid) + across;
  position.reach = reach;
  return position;
}

// All loads come before the first store, so that they are in flight together.
AST_INLINE void ast_compute_rows(ast_sink sink, ast_grid grid, ast_position corner, const int depth,
                                 ast_reach reach AST_PARAMETERS) {
  ast_result values[AST_BATCH][AST_WIDTH];
#pragma unroll
  for (int down = 0; down < depth; ++down) {
#pragma unroll
    for (int across = 0; across < AST_WIDTH; ++across) {
      ast_position cell = ast_moved(grid, corner, down, across, reach);
      if (AST_RANK > 1) {
        cell.before[0] = down;
        cell.after[0] = depth - 1 - down;
        cell.before[AST_LAST] = across;
        cell.after[AST_LAST] = AST_WIDTH - 1 - across;
        cell.past_corner = down * ast_plane(grid) + across;
      }
      values[down][across] = ast_value(grid, cell AST_ARGUMENTS);
    }
  }
#pragma unroll
  for (int down = 0; down < depth; ++down) {
    const ulong flat = ast_moved(grid, corner, down, 0, reach).flat;
    if (AST_WIDTH > 1 && !AST_FOLDS_TILES) {
      ast_store_row(flat, values[down] AST_ARGUMENTS);
    } else {
#pragma unroll
      for (int across = 0; across < AST_WIDTH; ++across) AST_SINK(flat + across, values[down][across]);
    }
  }
}

AST_INLINE void ast_compute_tile(ast_sink sink, uint patch, ast_settings settings AST_PARAMETERS) {
  const ast_grid grid = AST_GRID;
  const ast_tiling tiling = AST_TILING;
  const ast_position corner = ast_tile_corner(grid, tiling, patch, settings.first);
  if (corner.at[AST_LAST] >= grid.extent[AST_LAST]) return;
  if (AST_RANK > 2 && corner.at[AST_NEXT_TO_LAST] >= grid.extent[AST_NEXT_TO_LAST]) return;
  const ast_position opposite = ast_moved(grid, corner, AST_BATCH - 1, AST_WIDTH - 1, ast_inside);
  const bool complete = opposite.at[0] < settings.last;
  // A thread looks at both ends of its warp's columns, so that one at the edge brings the others along on its path
  // instead of making them wait.
  const ulong warp_columns = min(tiling.columns, 32U) * AST_WIDTH - 1;
  ast_position low = corner;
  ast_position high = opposite;
  low.at[AST_LAST] &= ~warp_columns;
  high.at[AST_LAST] |= warp_columns;
  if (complete & ast_clears(grid, grid.margin, low, high)) {
    ast_compute_rows(sink, grid, corner, AST_BATCH, ast_inside AST_ARGUMENTS);
  } else if (complete && tiling.margins_fit && ast_clears(grid, grid.skipped, corner, opposite)) {
    // Edge tests make the code several times as long, so a large tile takes them row by row.
    const int depth = AST_BATCH * AST_WIDTH > 16 ? 1 : AST_BATCH;
#pragma unroll 1
    for (int down = 0; down < AST_BATCH; down += depth)
      ast_compute_rows(sink, grid, ast_moved(grid, corner, down, 0, ast_near), depth, ast_near AST_ARGUMENTS);
  } else {
#pragma unroll 1
    for (int index = 0; index < AST_BATCH * AST_WIDTH; ++index) {
      const ast_position cell = ast_moved(grid, corner, index / AST_WIDTH, index % AST_WIDTH,
                                          AST_IS_FIXED && tiling.margins_fit ? ast_near : ast_anywhere);
      if (cell.at[0] < settings.last && ast_clears(grid, grid.skipped, cell, cell))
        AST_SINK(cell.flat, ast_value(grid, cell AST_ARGUMENTS));
    }
  }
}

#if AST_FOLDS_TILES

// The operator is commutative.
AST_KERNEL(fold_tiles, AST_THREADS) {
  AST_FOLD_CELLS
  ast_partial own;
  own.present = false;
  for (ulong patch = get_group_id(0); patch < settings.chunk; patch += settings.parts)
    ast_compute_tile(&own, patch, settings AST_ARGUMENTS);
  AST_LEAVE_TOTAL(ast_fold_threads(cells, own AST_OPERATOR).value)
}

#else

AST_KERNEL(stencil, AST_THREADS) {
  AST_BEGIN_STAGING
  ast_compute_tile(staging, get_group_id(0), settings AST_ARGUMENTS);
  ast_end_staging(staging AST_ARGUMENTS);
}

#endif
