// A red-black sweep whose output has the cells of the other colour already. Whatever the extents, the cells at an even
// flat index and at the next differ in colour. So a thread takes such a pair, and computes one of the two.

AST_INLINE bool ast_has_colour(ast_position cell, ulong colour) {
#pragma unroll
  for (int axis = 0; axis < AST_RANK; ++axis) colour += cell.at[axis];
  return colour % 2 == 0;
}

AST_KERNEL(colour, AST_THREADS) {
  const ast_grid grid = AST_GRID;
  const ulong begin = ast_chunk_begin(settings) - settings.first % 2;
  const ulong end = min(settings.last, begin + settings.chunk);
#pragma unroll 1
  for (ulong pair = begin + 2 * get_local_id(0); pair < end; pair += 2 * AST_THREADS) {
    ast_position cell = ast_locate(grid, pair);
    const int step = ast_has_colour(cell, settings.colour) ? 0 : 1;
    cell.flat += step;
    cell.at[AST_RANK - 1] += step;
    if (cell.flat < settings.first || cell.flat >= end) continue;
    if (AST_RANK > 1 && cell.at[AST_RANK - 1] == grid.extent[AST_RANK - 1]) cell = ast_locate(grid, cell.flat);
    if (ast_clears(grid, grid.margin, cell, cell)) {
      cell.reach = ast_inside;
      AST_STORE(cell.flat, AST_VALUE(cell));
    } else if (ast_clears(grid, grid.skipped, cell, cell)) {
      if (AST_IS_FIXED && AST_TILING.margins_fit) cell.reach = ast_near;
      AST_STORE(cell.flat, AST_VALUE(cell));
    }
  }
}
