// Makes ast_value for a program of fused calls. Its generated part defines:
//   AST_FUSED_GRID    their extents and widest margins, as constants
//   ast_run_members   all of them at one position

AST_INLINE ast_result ast_value(const ast_grid unused, ast_position position AST_PARAMETERS) {
  const ast_grid grid = AST_FUSED_GRID;
#if AST_FOLDS
  // The kernels of folds do not tell the interior from the edges, and divide by extents that they do not know.
  position = ast_locate(grid, position.flat);
  if (ast_clears(grid, grid.margin, position, position)) {
    position.reach = ast_inside;
    return ast_run_members(grid, position AST_ARGUMENTS);
  }
#endif
  return ast_run_members(grid, position AST_ARGUMENTS);
}
