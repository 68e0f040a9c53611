// A chunk has one element for each thread, or else AST_BATCH rows of AST_WIDTH elements. A thread's rows are a
// work-group apart, so that accesses coalesce.
AST_KERNEL(map, AST_THREADS) {
  AST_BEGIN_STAGING
  // Rows must be aligned, so the first chunk may start before the range.
  const ulong begin = ast_chunk_begin(settings) - settings.first % AST_WIDTH;
  const ulong end = min(settings.last, begin + settings.chunk);
  if (AST_BATCH * AST_WIDTH > 1 && begin >= settings.first && end - begin == AST_BATCH * AST_WIDTH * AST_THREADS) {
    const ulong mine = begin + get_local_id(0) * AST_WIDTH;
    // All loads come before the first store, so that they are in flight together.
    ast_result values[AST_BATCH][AST_WIDTH];
#pragma unroll
    for (int row = 0; row < AST_BATCH; ++row)
      ast_row_of_values(values[row], AST_GRID, mine + row * AST_WIDTH * AST_THREADS AST_ARGUMENTS);
#pragma unroll
    for (int row = 0; row < AST_BATCH; ++row)
      ast_store_row(mine + row * AST_WIDTH * AST_THREADS, values[row] AST_ARGUMENTS);
  } else {
#pragma unroll 1
    for (ulong at = max(begin, settings.first) + get_local_id(0); at < end; at += AST_THREADS)
      ast_stage_or_store(staging, at, AST_VALUE_AT(at) AST_ARGUMENTS);
  }
  ast_end_staging(staging AST_ARGUMENTS);
}
