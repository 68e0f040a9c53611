// Folds of lines. `settings.first` and `settings.last` count lines, and a chunk is the operands of one part. They need:
//   ast_line, ast_line_numbered, ast_operands, ast_operand_at   as in common/lines.hpp
//   AST_STAGES, ast_staged   whether a fold of pairs keeps the side that it walks in local memory, and one step of that
//   ast_stage, ast_value_with   that step at a position, and the function's value with it

#define AST_PUT(line, part, total) ast_put_part(line, part, total, carry, total_bytes, settings AST_ARGUMENTS)
#define AST_FINISH_LINE(line, total) AST_STORE(line, ast_append(ast_carried(carry, settings), total).value)

AST_INLINE void ast_put_part(ulong line, ulong part, ast_result total, ast_carry carry, __global uchar* total_bytes,
                             ast_settings settings AST_PARAMETERS) {
  if (settings.parts == 1) AST_FINISH_LINE(line, total);
  else AST_TOTALS[(line - settings.first) * settings.parts + part] = total;
}

// A thread folds one part of AST_BATCH lines, which are a work-group apart.
AST_KERNEL(across, AST_LINE_THREADS) {
  const ast_grid grid = AST_GRID;
  const uint part = (uint)get_group_id(0) % (uint)settings.parts;
  const ulong band = (uint)get_group_id(0) / (uint)settings.parts;
  const ulong mine = settings.first + band * AST_LINE_THREADS * AST_BATCH + get_local_id(0);
  // A thread past the end still helps to fill the local memory.
  if (!AST_STAGES && mine >= settings.last) return;
  __local ast_staged staged[AST_STAGES ? AST_LINE_BLOCK : 1];
  ast_line lines[AST_BATCH];
#pragma unroll
  for (int own = 0; own < AST_BATCH; ++own)
    lines[own] = ast_line_numbered(grid, min(mine + own * AST_LINE_THREADS, settings.last - 1));
  const ulong first = part * settings.chunk;
  const ulong end = min(first + settings.chunk, AST_STAGES ? grid.line_length : ast_operands(grid, lines[0]));
  ast_result totals[AST_BATCH];
  for (ulong begin = first; begin < end; begin += AST_LINE_BLOCK) {
    const uint count = min((ulong)AST_LINE_BLOCK, end - begin);
    if (AST_STAGES) {
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint step = get_local_id(0); step < count; step += AST_LINE_THREADS)
        staged[step] = ast_stage(grid, ast_operand_at(grid, lines[0], begin + step) AST_ARGUMENTS);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
#define AST_OPERAND(own, step)                                                                                         \
  ast_value_with(staged[AST_STAGES ? step : 0], grid, ast_operand_at(grid, lines[own], begin + step) AST_ARGUMENTS)
    ast_result blocks[AST_BATCH];
#pragma unroll
    for (int own = 0; own < AST_BATCH; ++own) blocks[own] = AST_OPERAND(own, 0);
#pragma unroll 4
    for (uint step = 1; step < count; ++step) {
#pragma unroll
      for (int own = 0; own < AST_BATCH; ++own) blocks[own] = ast_combine(blocks[own], AST_OPERAND(own, step));
    }
#pragma unroll
    for (int own = 0; own < AST_BATCH; ++own)
      totals[own] = begin == first ? blocks[own] : ast_combine(totals[own], blocks[own]);
  }
#pragma unroll
  for (int own = 0; own < AST_BATCH; ++own)
    if (mine + own * AST_LINE_THREADS < settings.last && first < end)
      AST_PUT(mine + own * AST_LINE_THREADS, part, totals[own]);
}

#if !AST_REPRODUCIBLE

// A work-group folds one part of one line. The host leaves out the parts that a short last line lacks.
AST_KERNEL(along, AST_THREADS) {
  AST_FOLD_CELLS
  const ast_grid grid = AST_GRID;
  const ulong line = settings.first + (uint)get_group_id(0) / (uint)settings.parts;
  const ulong part = (uint)get_group_id(0) % (uint)settings.parts;
  const ulong start = line * grid.line_length;
  const ulong end = start + min((part + 1) * settings.chunk, ast_operands(grid, ast_line_numbered(grid, line)));
  const ast_result of_part = AST_FOLD_RANGE(start + part * settings.chunk, end, false);
  if (settings.parts == 1) {
    if (get_local_id(0) == 0) AST_FINISH_LINE(line, of_part);
    return;
  }
  AST_LEAVE_TOTAL(of_part)
}

AST_INLINE ulong ast_parts_of(ulong line, ast_settings settings AST_PARAMETERS) {
  const ast_grid grid = AST_GRID;
  return (ast_operands(grid, ast_line_numbered(grid, line)) + settings.chunk - 1) / settings.chunk;
}

// A work-group takes a line.
AST_KERNEL(join_many_parts, AST_THREADS) {
  AST_FOLD_CELLS
  const ulong line = settings.first + get_group_id(0);
  const ulong first = get_group_id(0) * settings.parts;
  const ast_result total = AST_FOLD_RANGE(first, first + ast_parts_of(line, settings AST_ARGUMENTS), true);
  if (get_local_id(0) == 0) AST_FINISH_LINE(line, total);
}

// A thread takes a line.
AST_KERNEL(join_few_parts, AST_THREADS) {
  const ulong line = settings.first + get_global_id(0);
  if (line >= settings.last) return;
  __global const ast_result* const parts = AST_TOTALS + get_global_id(0) * settings.parts;
  const uint count = ast_parts_of(line, settings AST_ARGUMENTS);
  ast_result total = parts[0];
  for (uint part = 1; part < count; ++part) total = ast_combine(total, parts[part]);
  AST_FINISH_LINE(line, total);
}

#endif
