// A scan that shows the operator real operands only, in order, at the price of reading the input twice. A tile passes
// through local memory, so that global accesses coalesce while each thread scans AST_BATCH consecutive elements.

#define AST_TILE (AST_THREADS * AST_BATCH)

// The whole work-group calls it. `run_totals` has two halves, which take turns as source and target.
AST_INLINE void ast_scan_chunk(__global ast_result* out, ast_partial before_tile, AST_LOCAL_SPACE ast_result* tile,
                               AST_LOCAL_SPACE ast_result* run_totals, AST_INPUT_PARAMETERS) {
  const uint thread = get_local_id(0);
  const uint mine = thread * AST_BATCH;
  const ulong end = ast_chunk_end(settings);
  for (ulong begin = ast_chunk_begin(settings); begin < end; begin += AST_TILE) {
    const uint count = min((ulong)AST_TILE, end - begin);
    const uint runs = (count + AST_BATCH - 1) / AST_BATCH;
    ast_result own[AST_BATCH];
#pragma unroll
    for (uint index = 0; index < AST_BATCH; ++index)
      own[index] = AST_READ(begin + min(index * AST_THREADS + thread, count - 1));
#pragma unroll
    for (uint index = 0; index < AST_BATCH; ++index) tile[index * AST_THREADS + thread] = own[index];
    // The output may be the input, whose last element several threads have read.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    ast_result total = own[0] = tile[mine];
#pragma unroll
    for (uint index = 1; index < AST_BATCH; ++index)
      if (mine + index < count) own[index] = total = ast_combine(total, tile[mine + index]);
    uint half_start = 0;
    run_totals[thread] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint gap = 1; gap < AST_THREADS; gap *= 2) {
      if (thread >= gap && thread < runs) total = ast_combine(run_totals[half_start + thread - gap], total);
      half_start = AST_THREADS - half_start;
      run_totals[half_start + thread] = total;
      barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (thread < runs) {
      const ast_partial before =
          thread > 0 ? ast_append(before_tile, run_totals[half_start + thread - 1]) : before_tile;
      ast_result previous = before.value;
#pragma unroll
      for (uint index = 0; index < AST_BATCH; ++index) {
        if (mine + index >= count) continue;
        const ast_result inclusive = ast_append(before, own[index]).value;
        tile[mine + index] = settings.exclusive ? previous : inclusive;
        previous = inclusive;
      }
    }
    before_tile = ast_append(before_tile, run_totals[half_start + runs - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint index = 0; index < AST_BATCH; ++index) {
      const uint at = index * AST_THREADS + thread;
      if (at < count) out[begin + at] = tile[at];
    }
  }
}

AST_KERNEL(scan, AST_THREADS) {
  __local ast_result tile[AST_TILE], run_totals[2 * AST_THREADS];
  ast_scan_chunk(AST_OUT, ast_before_chunk(carry, total_bytes, settings AST_OPERATOR), tile, run_totals,
                 AST_INPUT(false));
}

// One work-group, in place.
AST_KERNEL(scan_totals, AST_THREADS) {
  __local ast_result tile[AST_TILE], run_totals[2 * AST_THREADS];
  ast_scan_chunk(AST_TOTALS, ast_before_chunk(carry, total_bytes, settings AST_OPERATOR), tile, run_totals,
                 AST_INPUT(true));
}
