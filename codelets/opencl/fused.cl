// Makes ast_value for a program of fused calls, from ast_run_members, which runs all of them at one position.

AST_INLINE ast_result ast_value(const ast_grid grid, ast_position position AST_PARAMETERS) {
#if AST_FOLDS && AST_HAS_REGIONS && !AST_FOLDS_TILES
  // The kernels of folds do not tell the interior from the edges.
  if (ast_clears(grid, grid.margin, position, position)) {
    position.reach = ast_inside;
    return ast_run_members(grid, position AST_ARGUMENTS);
  }
#endif
  return ast_run_members(grid, position AST_ARGUMENTS);
}
