// The twin of cuda/segments.cuh. `settings.chunk` is the first chunk, and `settings.parts` their number.

#define AST_OWN_ENTRIES (AST_CHUNK_ENTRIES / AST_THREADS)
#define AST_CELL(entry) cells[(entry) + (entry) / AST_OWN_ENTRIES]
#define AST_PLACE_OF(entry) ((entry) < begin ? 0 : (uint)min((entry) - begin, (ulong)count))
#define AST_PARTS ((__global ast_partial*)total_bytes)

AST_KERNEL(row_chunks, AST_THREADS) {
  __local ast_result cells[AST_CHUNK_ENTRIES + AST_THREADS];
  __local uchar present[AST_CHUNK_ENTRIES], is_head[AST_CHUNK_ENTRIES];
  const uint thread = get_local_id(0);
  __global const ulong* const chunk = AST_CHUNKS + 2 * (settings.chunk + get_group_id(0));
  const ulong first_row = max(chunk[0], settings.first);
  const ulong last_row = min(max(chunk[2], chunk[0] + 1), settings.last);
  const ulong begin = chunk[0] < settings.first ? AST_OFFSETS[settings.first] : chunk[1];
  const uint count = (chunk[2] > settings.last ? AST_OFFSETS[settings.last] : chunk[3]) - begin;

#pragma unroll 8
  for (uint at = thread; at < count; at += AST_THREADS) {
    is_head[at] = at % AST_OWN_ENTRIES == 0;
    if ((present[at] = AST_COUNTS(begin + at))) AST_CELL(at) = AST_VALUE_AT(begin + at);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (ulong row = first_row + thread; row < last_row; row += AST_THREADS)
    if (AST_PLACE_OF(AST_OFFSETS[row]) < count) is_head[AST_PLACE_OF(AST_OFFSETS[row])] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);

  ast_partial run;
  run.present = false;
  for (uint at = min((thread + 1) * AST_OWN_ENTRIES, count); at-- > thread * AST_OWN_ENTRIES;) {
    if (present[at]) {
      run.value = run.present ? ast_combine(AST_CELL(at), run.value) : AST_CELL(at);
      run.present = true;
    }
    if (!is_head[at]) continue;
    if (run.present) AST_CELL(at) = run.value;
    present[at] = run.present;
    run.present = false;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (ulong row = first_row + thread; row < last_row; row += AST_THREADS) {
    const uint to = AST_PLACE_OF(AST_OFFSETS[row + 1]);
    ast_partial total;
    total.present = false;
    for (uint at = AST_PLACE_OF(AST_OFFSETS[row]); at < to; at = (at | (AST_OWN_ENTRIES - 1)) + 1)
      if (present[at]) total = ast_append(total, AST_CELL(at));
    if (AST_OFFSETS[row + 1] - AST_OFFSETS[row] > AST_CHUNK_ENTRIES) AST_PARTS[get_group_id(0)] = total;
    else AST_FINISH_ROW(row, total);
  }
}

AST_KERNEL(join_row_parts, AST_THREADS) {
  const ulong mine = get_global_id(0);
  __global const ulong* const chunk = AST_CHUNKS + 2 * (settings.chunk + mine);
  if (mine >= settings.parts || chunk[2] != chunk[0] || AST_OFFSETS[chunk[0]] != chunk[1]) return;
  const ulong end = mine + (AST_OFFSETS[chunk[0] + 1] - chunk[1] + AST_CHUNK_ENTRIES - 1) / AST_CHUNK_ENTRIES;
  ast_partial total;
  total.present = false;
  for (ulong part = mine; part < end; ++part)
    if (AST_PARTS[part].present) total = ast_append(total, AST_PARTS[part].value);
  AST_FINISH_ROW(chunk[0], total);
}
