// A map over a matrix whose function reads neighbouring memory down a column, as that of a transposition does. A
// work-group computes a square of AST_BATCH cells a side by columns, and stores it by rows.
AST_KERNEL(map_by_columns, AST_THREADS) {
  // The spare cells put those of a column into different banks.
  __local ast_result square[AST_BATCH][AST_BATCH + 1];
  const ast_grid grid = AST_GRID;
  const ulong top = settings.place + (uint)get_group_id(0) / (uint)settings.parts * (ulong)AST_BATCH;
  const ulong left = (uint)get_group_id(0) % (uint)settings.parts * (ulong)AST_BATCH;
  const ulong corner = top * grid.extent[1] + left;
  const uint columns = min((ulong)AST_BATCH, grid.extent[1] - left);
  const bool is_whole = columns == AST_BATCH && corner >= settings.first &&
                        corner + (AST_BATCH - 1) * grid.extent[1] + AST_BATCH <= settings.last;
  const uint thread = get_local_id(0);
#pragma unroll
  for (int stores = 0; stores < 2; ++stores) {
    if (stores) barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
    for (uint turn = 0; turn < AST_BATCH * AST_BATCH / AST_THREADS; ++turn) {
      const uint slow = (turn * AST_THREADS + thread) / AST_BATCH;
      const uint fast = (turn * AST_THREADS + thread) % AST_BATCH;
      const uint down = stores ? slow : fast;
      const uint across = stores ? fast : slow;
      ast_position cell = ast_locate(grid, 0);
      cell.flat = corner + down * grid.extent[1] + across;
      cell.at[0] = top + down;
      cell.at[AST_RANK - 1] = left + across;
      if (!is_whole && (across >= columns || cell.flat < settings.first || cell.flat >= settings.last)) continue;
      if (stores) AST_STORE(cell.flat, square[down][across]);
      else square[down][across] = AST_VALUE(cell);
    }
  }
}
