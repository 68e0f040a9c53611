// The twin of cpu/scan.hpp. A block's total runs apart from all before it, so that small floats still count.

AST_INLINE void ast_scan_chunk(__global ast_result* out, ast_partial before, AST_INPUT_PARAMETERS) {
  const ulong end = ast_chunk_end(settings);
  for (ulong begin = ast_chunk_begin(settings); begin < end; begin += AST_BLOCK) {
    ast_partial total;
    total.present = false;
    ast_result previous = before.value;
    for (ulong at = begin; at < min(end, begin + AST_BLOCK); ++at) {
      total = ast_append(total, AST_READ(at));
      const ast_result inclusive = ast_append(before, total.value).value;
      out[at] = settings.exclusive ? previous : inclusive;
      previous = inclusive;
    }
    before = ast_append(before, total.value);
  }
}

AST_KERNEL(scan, 1) {
  ast_scan_chunk(AST_OUT, ast_before_chunk(carry, total_bytes, settings AST_OPERATOR), AST_INPUT(false));
}

// One work-group, in place.
AST_KERNEL(scan_totals, 1) {
  ast_scan_chunk(AST_TOTALS, ast_before_chunk(carry, total_bytes, settings AST_OPERATOR), AST_INPUT(true));
}
