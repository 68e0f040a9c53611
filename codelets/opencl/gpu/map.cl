// A chunk is one element for each thread, or AST_BATCH of them, a work-group apart so that accesses coalesce.
AST_KERNEL(map, AST_THREADS) {
  const ulong mine = ast_chunk_begin(settings) + get_local_id(0);
  const ulong end = ast_chunk_end(settings);
  if (mine + (AST_BATCH - 1) * AST_THREADS < end) {
    // All loads come before the first store, so that they are in flight together.
    ast_result values[AST_BATCH];
#pragma unroll
    for (int index = 0; index < AST_BATCH; ++index) values[index] = AST_VALUE_AT(mine + index * AST_THREADS);
#pragma unroll
    for (int index = 0; index < AST_BATCH; ++index) AST_STORE(mine + index * AST_THREADS, values[index]);
  } else {
#pragma unroll 1
    for (ulong at = mine; at < end; at += AST_THREADS) AST_STORE(at, AST_VALUE_AT(at));
  }
}
