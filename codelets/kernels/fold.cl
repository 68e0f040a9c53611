// The kernels of a fold to one value.

#if !AST_FOLDS_TILES
AST_KERNEL(fold, AST_THREADS){
    AST_FOLD_CELLS AST_LEAVE_TOTAL(AST_FOLD_RANGE(ast_chunk_begin(settings), ast_chunk_end(settings), false))}
#endif

// One work-group.
AST_KERNEL(fold_totals, AST_THREADS) {
  AST_FOLD_CELLS
  const ast_result total = AST_FOLD_RANGE(0, settings.parts, true);
  if (get_local_id(0) == 0) ast_finish_fold(total, carry, total_bytes, settings AST_ARGUMENTS);
}
