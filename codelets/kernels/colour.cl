// A red-black sweep whose output has the cells of the other colour already. Whatever the extents, a cell at an even
// place in its plane and the next one differ in colour. So a thread takes such a pair, and computes one of the two.
// There are `settings.place` threads, in patches of AST_COLOUR_PAIRS pairs by AST_COLOUR_PLANES planes. The whole range
// of a vector counts as one plane.
AST_KERNEL(colour, AST_THREADS) {
  const ast_grid grid = AST_GRID;
  const ulong plane = AST_RANK == 1 ? settings.last - settings.first : ast_plane(grid);
  const ast_index patches_across = ((plane + 1) / 2 + AST_COLOUR_PAIRS - 1) / AST_COLOUR_PAIRS;
  const ast_index end = AST_THREADS > 1 ? 0 : min(settings.place, (get_group_id(0) + 1) * settings.chunk);
  ast_index thread = get_group_id(0) * settings.chunk + get_local_id(0);
  do {
    const ast_index line = thread / AST_COLOUR_PAIRS;
    const ast_index patch = line / AST_COLOUR_PLANES;
    const ulong top = settings.first + (patch / patches_across * AST_COLOUR_PLANES + line % AST_COLOUR_PLANES) * plane;
    const ast_index place = 2 * (patch % patches_across * AST_COLOUR_PAIRS + thread % AST_COLOUR_PAIRS);
    ast_position cell = ast_locate(grid, top + place);
    uint step = settings.colour;
#pragma unroll
    for (int axis = 0; axis < AST_RANK; ++axis) step += cell.at[axis];
    step %= 2;
    if (top >= settings.last || place + step >= plane) continue;
    cell.flat += step;
    cell.at[AST_RANK - 1] += step;
    if (AST_RANK > 2 && cell.at[AST_RANK - 1] == grid.extent[AST_RANK - 1]) cell = ast_locate(grid, cell.flat);
    // With constant extents, testing each read costs less than a second path through the warp.
    if (AST_IS_FIXED && AST_TILING.margins_fit) {
      cell.reach = ast_near;
      AST_STORE(cell.flat, AST_VALUE(cell));
    } else if (ast_clears(grid, grid.margin, cell, cell)) {
      cell.reach = ast_inside;
      AST_STORE(cell.flat, AST_VALUE(cell));
    } else if (ast_clears(grid, grid.skipped, cell, cell)) {
      AST_STORE(cell.flat, AST_VALUE(cell));
    }
  } while (++thread < end); // a CPU's one thread takes a whole chunk
}
