// The twin of common/lines.hpp and cuda/lines.cuh. `settings.first` and `settings.last` count lines, and a chunk is the
// operands of one part.

enum { ast_runs, ast_rows, ast_cols };

AST_INLINE ulong ast_operands(ast_grid grid, ulong group) {
  const ulong all = ast_stride(grid, 0) * grid.extent[0] / grid.interleaved_lines;
  return min(grid.line_length, all - group * grid.line_length);
}

AST_INLINE ast_position ast_operand_at(ast_grid grid, ulong group, ulong lane, ulong step) {
  const ulong row = group * grid.line_length + step;
  if (AST_WALK == ast_runs) return ast_locate(grid, row);
  const ast_position in_row = {row, {group, step, 0, 0}, ast_anywhere};
  const ast_position in_col = {row * grid.interleaved_lines + lane,
                               {AST_RANK == 2 ? row : group, AST_RANK == 2 ? lane : step, lane, 0},
                               ast_anywhere};
  return AST_WALK == ast_rows ? in_row : in_col;
}

#define AST_FINISH(line, total) AST_STORE(line, ast_append(ast_carried(carry, settings), total).value)

#define AST_PUT(line, part, total)                                                                                     \
  if (settings.parts == 1) AST_FINISH(line, total);                                                                    \
  else AST_TOTALS[((line) - settings.first) * settings.parts + (part)] = total

// A fused fold has one long line.
#if !AST_FUSED

AST_KERNEL(across, AST_LINE_THREADS) {
  const ast_grid grid = settings.grid;
  const ulong part = get_group_id(0) % settings.parts;
  const ulong wanted = settings.first + get_group_id(0) / settings.parts * AST_LINE_THREADS + get_local_id(0);
  // A thread past the end still helps to fill the local memory.
  const ulong line = min(wanted, settings.last - 1);
  const ulong group = AST_WALK == ast_cols ? line / grid.interleaved_lines : line;
  const ulong lane = AST_WALK == ast_cols ? line % grid.interleaved_lines : 0;
  const ulong end = min((part + 1) * settings.chunk, AST_STAGES ? grid.line_length : ast_operands(grid, group));
#if AST_STAGES
  __local ast_staged staged[AST_LINE_BLOCK];
#define AST_OPERAND(step)                                                                                              \
  ast_value_with(staged[step], grid, ast_operand_at(grid, group, lane, begin + step) AST_ARGUMENTS)
#else
#define AST_OPERAND(step) AST_VALUE(ast_operand_at(grid, group, lane, begin + step))
#endif
  ast_partial total;
  total.present = false;
  for (ulong begin = part * settings.chunk; begin < end; begin += AST_LINE_BLOCK) {
    const uint count = min((ulong)AST_LINE_BLOCK, end - begin);
#if AST_STAGES
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_id(0); step < count; step += AST_LINE_THREADS)
      staged[step] = ast_stage(grid, ast_operand_at(grid, group, lane, begin + step) AST_ARGUMENTS);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    ast_result block = AST_OPERAND(0);
#pragma unroll 4
    for (uint step = 1; step < count; ++step) block = ast_combine(block, AST_OPERAND(step));
    total = ast_append(total, block);
  }
  if (wanted == line && total.present) {
    AST_PUT(line, part, total.value);
  }
}

#endif

#if !AST_REPRODUCIBLE

// The host leaves out the parts that a short last line lacks.
AST_KERNEL(along, AST_THREADS) {
  AST_FOLD_CELLS
  const ulong line = settings.first + get_group_id(0) / settings.parts;
  const ulong part = get_group_id(0) % settings.parts;
  const ulong start = line * settings.grid.line_length;
  const ulong end = start + min((part + 1) * settings.chunk, ast_operands(settings.grid, line));
  const ast_result total = AST_FOLD_RANGE(start + part * settings.chunk, end, false);
  if (get_local_id(0) == 0) {
    AST_PUT(line, part, total);
  }
}

AST_KERNEL(join_parts, AST_THREADS) {
  AST_FOLD_CELLS
  const ulong line = settings.first + get_group_id(0);
  const ulong operands = ast_operands(settings.grid, line / settings.grid.interleaved_lines);
  const ulong first = get_group_id(0) * settings.parts;
  const ast_result total = AST_FOLD_RANGE(first, first + (operands + settings.chunk - 1) / settings.chunk, true);
  if (get_local_id(0) == 0) AST_FINISH(line, total);
}

#endif
