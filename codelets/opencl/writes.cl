// In place of reduce.cl, for a function that writes. It is long, so it is called from one place. Its operator is
// commutative.

// The whole work-group calls it. The result is that of thread 0.
AST_INLINE ast_result ast_fold_range(AST_LOCAL_SPACE ast_result* cells, ulong first, ulong end, AST_INPUT_PARAMETERS) {
  const uint thread = get_local_id(0);
  ast_partial own;
  own.present = false;
  for (ulong at = first + thread; at < end; at += AST_THREADS) own = ast_append(own, AST_READ(at));
  if (own.present) cells[thread] = own.value;
  for (uint gap = AST_THREADS / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < gap && first + thread + gap < end)
      cells[thread] = own.value = ast_combine(own.value, cells[thread + gap]);
  }
  return own.value;
}

#define AST_FOLD_CELLS __local ast_result cells[AST_THREADS];
#define AST_FOLD_RANGE(first, end, of_totals) ast_fold_range(cells, first, end, AST_INPUT(of_totals))
