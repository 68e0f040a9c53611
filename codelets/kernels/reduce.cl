// How a work-group folds a range. The operator must be associative. It sees real operands only, in order unless it is
// commutative, which rules out CUB's reduction.
//
// With AST_WRITES the function writes to its arguments, between AST_BEGIN_WRITES and AST_END_WRITES. A thread stops at
// a total for which ast_is_error holds.

// A short fold's time goes mostly into joining the threads' totals, and a warp needs no barriers for that.
#ifdef __CUDACC__
#define AST_FOLDS_BY_WARPS (sizeof(ast_result) <= 32)
#else
#define AST_FOLDS_BY_WARPS 0
#endif

// The whole work-group calls it. The result is that of thread 0.
AST_INLINE ast_partial ast_fold_threads(AST_LOCAL_SPACE ast_partial* cells, ast_partial own AST_OPERATOR_PARAMETER) {
  const uint thread = get_local_id(0);
#ifdef __CUDACC__
  if (AST_FOLDS_BY_WARPS) {
#pragma unroll 1
    for (uint gap = 1; gap < 32; gap *= 2) {
      uint words[sizeof(ast_partial) / 4 + (sizeof(ast_partial) % 4 != 0)];
      memcpy(words, &own, sizeof own);
#pragma unroll
      for (uint& word : words) word = __shfl_down_sync(~0U, word, gap);
      ast_partial next;
      memcpy((void*)&next, words, sizeof next);
      if ((thread & (2 * gap - 1)) == 0 && next.present) own = ast_append(own, next.value);
    }
    if (thread % 32 == 0) cells[thread / 32] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread == 0)
      for (uint warp = 1; warp < AST_THREADS / 32; ++warp)
        if (cells[warp].present) own = ast_append(own, cells[warp].value);
    barrier(CLK_LOCAL_MEM_FENCE);
    return own;
  }
#endif
#pragma unroll 1
  for (uint gap = 1; gap < AST_THREADS; gap *= 2) {
    const uint place = thread & (2 * gap - 1);
    if (place == gap) cells[thread] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place == 0 && cells[thread + gap].present) own = ast_append(own, cells[thread + gap].value);
  }
  // The next call writes to the cells again.
  barrier(CLK_LOCAL_MEM_FENCE);
  return own;
}

AST_INLINE ast_result ast_fold_row(ulong flat, AST_INPUT_PARAMETERS) {
  if (of_totals) return AST_TOTALS[flat];
  ast_result values[AST_WIDTH];
  ast_row_of_values(values, AST_GRID, flat AST_ARGUMENTS);
#pragma unroll
  for (int index = 1; index < AST_WIDTH; ++index) values[0] = ast_combine(values[0], values[index]);
  return values[0];
}

// One thread's share of the elements from `begin` that a work-group loads at once. In any order, its loads coalesce.
AST_INLINE ast_result ast_fold_round(ulong begin, bool is_commutative, AST_INPUT_PARAMETERS) {
  const uint width = of_totals ? 1 : AST_WIDTH;
  const ulong mine = begin + get_local_id(0) * (is_commutative ? width : width * AST_LOADS);
  const uint step = is_commutative ? width * AST_THREADS : width;
  ast_result total = ast_fold_row(mine, AST_INPUT(of_totals));
#pragma unroll
  for (int index = 1; index < AST_LOADS; ++index)
    total = ast_combine(total, ast_fold_row(mine + index * step, AST_INPUT(of_totals)));
  return total;
}

// The whole work-group calls it. The result is that of thread 0.
AST_INLINE ast_result ast_fold_range(AST_LOCAL_SPACE ast_partial* cells, ulong first, ulong end, AST_INPUT_PARAMETERS) {
  const ast_grid grid = AST_GRID;
  const bool is_commutative = AST_WRITES || AST_COMMUTATIVE;
  const uint round = (of_totals ? 1 : AST_WIDTH) * AST_LOADS * AST_THREADS;
  const bool is_aligned = AST_WIDTH == 1 || (grid.is_misaligned == 0 && first % AST_WIDTH == 0);
  // A function that writes is long, so it is called from one place.
  const bool has_rounds = of_totals || (!AST_WRITES && is_aligned);
  ast_partial total;
  total.present = false;
  if (!of_totals) AST_BEGIN_WRITES;
  // To keep their order, the threads join their totals after each round.
  for (ulong done = first; done < end;) {
    ast_partial own;
    own.present = false;
    for (; has_rounds && done + round <= end && (is_commutative || !own.present); done += round)
      own = ast_append(own, ast_fold_round(done, is_commutative, AST_INPUT(of_totals)));
    if (is_commutative || !own.present) {
      const ulong left = is_commutative ? end - done : min(end - done, (ulong)round);
      const ulong run = is_commutative ? 1 : (left + AST_THREADS - 1) / AST_THREADS;
      const ulong mine = run * get_local_id(0);
#pragma unroll 1
      for (ulong at = mine; at < (is_commutative ? left : min(left, mine + run));
           at += is_commutative ? AST_THREADS : 1) {
        own = ast_append(own, AST_READ(done + at));
        if (!of_totals && ast_is_error(own.value)) break;
      }
      done += left;
    }
    own = ast_fold_threads(cells, own AST_OPERATOR);
    if (get_local_id(0) == 0) total = ast_append(total, own.value);
  }
  if (!of_totals) AST_END_WRITES;
  return total.value;
}

#define AST_FOLD_CELLS __local ast_partial cells[AST_FOLDS_BY_WARPS ? AST_THREADS / 32 : AST_THREADS];
#define AST_FOLD_RANGE(first, end, of_totals) ast_fold_range(cells, first, end, AST_INPUT(of_totals))
