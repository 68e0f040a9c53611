// How the totals of `settings.parts` work-groups become one, over either reduce.cl. With AST_STORES_TOTAL it goes to
// the output, on top of the carry, and otherwise to AST_RESULT.

AST_INLINE void ast_finish_fold(ast_result total, ast_carry carry, __global uchar* total_bytes,
                                ast_settings settings AST_PARAMETERS) {
  if (AST_STORES_TOTAL) AST_STORE(settings.place, ast_append(ast_carried(carry, settings), total).value);
  else *AST_RESULT = total;
}

// The work-group that ends last can join the totals, which spares a short fold a second kernel. OpenCL does not promise
// that it would see them.
#if AST_LAST_GROUP_JOINS

// The whole work-group calls it, once thread 0 has left its total.
AST_INLINE bool ast_ends_last(ast_settings settings) {
  __local bool is_last;
  if (get_local_id(0) == 0) {
    __threadfence();
    // The count wraps round to 0.
    is_last = atomicInc((uint*)settings.ended_groups, (uint)settings.parts - 1) == settings.parts - 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_last) __threadfence();
  return is_last;
}

#define AST_JOIN_TOTALS(total)                                                                                         \
  if ((!AST_WRITES || AST_HAS_SUMS) && settings.parts > 1 && !ast_ends_last(settings)) return;                         \
  if ((!AST_WRITES || AST_HAS_SUMS) && settings.parts > 1) total = AST_FOLD_RANGE(0, settings.parts, true);
#else
#define AST_JOIN_TOTALS(total)
#endif

// Ends a kernel, with the total that thread 0 has. Unless `settings.finishes`, a further kernel takes it from there.
#define AST_LEAVE_TOTAL(of_this_group)                                                                                 \
  ast_result total = of_this_group;                                                                                    \
  if (get_local_id(0) == 0) AST_TOTALS[get_group_id(0)] = total;                                                       \
  if (!settings.finishes) return;                                                                                      \
  AST_JOIN_TOTALS(total)                                                                                               \
  if (get_local_id(0) == 0) ast_finish_fold(total, carry, total_bytes, settings AST_ARGUMENTS);
