// The twin of cuda/reduce.cuh: the operator sees real operands only, in order unless it is commutative.

// One thread's share of [begin, end) in any order, with loads that coalesce. It must have one.
AST_INLINE ast_result ast_fold_strided(ulong begin, ulong end, AST_INPUT_PARAMETERS) {
  ulong at = begin + get_local_id(0);
  ast_partial total;
  total.present = false;
  for (; at + (AST_LOADS - 1) * AST_THREADS < end; at += AST_LOADS * AST_THREADS) {
    ast_result round = AST_READ(at);
#pragma unroll
    for (int index = 1; index < AST_LOADS; ++index) round = ast_combine(round, AST_READ(at + index * AST_THREADS));
    total = ast_append(total, round);
  }
  for (; at < end; at += AST_THREADS) total = ast_append(total, AST_READ(at));
  return total.value;
}

// The whole work-group calls it. The result is that of thread 0.
AST_INLINE ast_result ast_fold_range(AST_LOCAL_SPACE ast_result* cells, ulong first, ulong end, AST_INPUT_PARAMETERS) {
  const uint thread = get_local_id(0);

  ast_partial total;
  total.present = false;
  for (ulong done = first; done < end;) {
    const ulong run = settings.commutative ? 1 : min((ulong)AST_LOADS, (end - done + AST_THREADS - 1) / AST_THREADS);
    const ulong up_to = settings.commutative ? end : min(end, done + run * AST_THREADS);
    const uint count = min((ulong)AST_THREADS, (up_to - done + run - 1) / run);
    if (thread < count && settings.commutative) {
      cells[thread] = ast_fold_strided(done, end, AST_INPUT(of_totals));
    } else if (thread < count) {
      const ulong mine = done + run * thread;
      ast_result value = AST_READ(mine);
      for (ulong at = mine + 1; at < min(up_to, mine + run); ++at) value = ast_combine(value, AST_READ(at));
      cells[thread] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint gap = 1; gap < AST_THREADS; gap *= 2) {
      const uint left = 2 * gap * thread;
      if (left + gap < count) cells[left] = ast_combine(cells[left], cells[left + gap]);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (thread == 0) total = ast_append(total, cells[0]);
    done = up_to;
  }
  return total.value;
}

#define AST_FOLD_CELLS __local ast_result cells[AST_THREADS];
#define AST_FOLD_RANGE(first, end, of_totals) ast_fold_range(cells, first, end, AST_INPUT(of_totals))
