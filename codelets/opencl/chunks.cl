// The kernels of a reduction, over either shape's reduce.cl.

AST_KERNEL(fold, AST_THREADS) {
  AST_FOLD_CELLS
  const ast_result total = AST_FOLD_RANGE(ast_chunk_begin(settings), ast_chunk_end(settings), false);
  if (get_local_id(0) == 0) AST_TOTALS[get_group_id(0)] = total;
}

// One work-group.
AST_KERNEL(fold_totals, AST_THREADS) {
  AST_FOLD_CELLS
  const ast_result total = AST_FOLD_RANGE(settings.first, settings.last, true);
  if (get_local_id(0) == 0) AST_TOTALS[0] = total;
}
