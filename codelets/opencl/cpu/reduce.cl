// The twin of cpu/reduce.hpp: the operator sees real operands only, in order unless it is commutative.

AST_INLINE ast_result ast_fold_block(ulong begin, ulong end, AST_INPUT_PARAMETERS) {
  ast_result total = AST_READ(begin++);
  if (AST_COMMUTATIVE && end - begin >= AST_LANES) {
    ast_result lanes[AST_LANES];
    for (int lane = 0; lane < AST_LANES; ++lane) lanes[lane] = AST_READ(begin + lane);
    for (begin += AST_LANES; begin + AST_LANES <= end; begin += AST_LANES)
      for (int lane = 0; lane < AST_LANES; ++lane) lanes[lane] = ast_combine(lanes[lane], AST_READ(begin + lane));
    for (int lane = 0; lane < AST_LANES; ++lane) total = ast_combine(total, lanes[lane]);
  }
  for (; begin < end; ++begin) total = ast_combine(total, AST_READ(begin));
  return total;
}

// Joins blocks pairwise, as a binary counter carries, which keeps float sums accurate.
AST_INLINE ast_result ast_fold_range(ulong first, ulong end, AST_INPUT_PARAMETERS) {
  const ulong block = of_totals ? 1 : AST_BLOCK;
  ast_result pending[48];
  int depth = 0;
  ulong blocks = 0;
  for (ulong begin = first; begin < end; begin += block) {
    ast_result total = ast_fold_block(begin, min(end, begin + block), AST_INPUT(of_totals));
    for (ulong carries = blocks++; carries % 2 == 1; carries /= 2) total = ast_combine(pending[--depth], total);
    pending[depth++] = total;
  }
  ast_result total = pending[--depth];
  while (depth > 0) total = ast_combine(pending[--depth], total);
  return total;
}

#define AST_FOLD_CELLS
#define AST_FOLD_RANGE(first, end, of_totals) ast_fold_range(first, end, AST_INPUT(of_totals))
