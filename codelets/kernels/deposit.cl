// Runs a function that adds to the `settings.place` numbers at AST_SUMS, whose type is ast_sum. A work-group adds to a
// copy of its own if that fits its local memory. The total is 1 if a key was out of range.

AST_KERNEL(deposit, AST_THREADS) {
  AST_FOLD_CELLS
  __local ast_sum own[AST_OWN_SUM_BYTES / sizeof(ast_sum)];
  const uint own_sums = settings.place <= AST_OWN_SUM_BYTES / sizeof(ast_sum) ? (uint)settings.place : 0;
  for (uint sum = get_local_id(0); sum < own_sums; sum += AST_THREADS) own[sum] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint error = 0;
  const ulong end = ast_chunk_end(settings);
#pragma unroll 1
  for (ulong at = ast_chunk_begin(settings) + get_local_id(0); at < end; at += AST_THREADS) {
    ast_position position = ast_locate(AST_GRID, at);
    position.own_sums = own;
    position.has_own_sums = own_sums > 0;
    position.error = &error;
    AST_VALUE(position);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint sum = get_local_id(0); sum < own_sums; sum += AST_THREADS)
    if (own[sum] != 0) ast_add_atomically(AST_SUMS + sum, own[sum]);
  const ast_partial of_thread = {error, true};
  AST_LEAVE_TOTAL(ast_fold_threads(cells, of_thread AST_OPERATOR).value)
}
