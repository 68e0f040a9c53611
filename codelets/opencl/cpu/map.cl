// On a CPU, each work-item walks a long chunk in runs along the last axis, which the compiler vectorises.
// With no region the margins are 0, so this serves maps and stencils alike.

#define AST_LAST (AST_RANK - 1)

AST_INLINE ast_position ast_along(ast_position position, ulong steps, int reach) {
  position.flat += steps;
  position.at[AST_LAST] += steps;
  position.reach = reach;
  return position;
}

AST_KERNEL(map, 1) {
  const ast_grid grid = AST_GRID;
  // Drivers give each thread a run of work-groups. A large prime scatters those, so that all share a costly region.
  const ulong begin = settings.first + get_group_id(0) * 2654435761UL % get_num_groups(0) * settings.chunk;
  const ulong end = min(begin + settings.chunk, settings.last);
  for (ulong flat = begin; flat < end;) {
    const ast_position start = ast_locate(grid, flat);
    if (!AST_HAS_REGIONS || ast_clears(grid, grid.margin, start, start)) {
      const ulong count = min(end - flat, grid.extent[AST_LAST] - grid.margin[AST_LAST] - start.at[AST_LAST]);
#pragma clang loop vectorize(enable)
      for (ulong step = 0; step < count; ++step) AST_STORE(flat + step, AST_VALUE(ast_along(start, step, ast_inside)));
      flat += count;
    } else {
      if (ast_clears(grid, grid.skipped, start, start)) AST_STORE(flat, AST_VALUE(start));
      ++flat;
    }
  }
}
