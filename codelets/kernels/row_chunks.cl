// Folds a sparse matrix's rows by chunks. `settings.chunk` is the first chunk, and `settings.parts` their number.
// AST_CHUNKS has the first row and entry of each, and AST_ALL_COUNT says that every entry is an operand.

#define AST_OWN_ENTRIES (AST_CHUNK_ENTRIES / AST_THREADS)
// A gap after each thread's entries starts them in different memory banks.
#define AST_CELL(entry) cells[(entry) + (entry) / AST_OWN_ENTRIES]
#define AST_IS_PRESENT(entry) (AST_ALL_COUNT || present[AST_ALL_COUNT ? 0 : entry])
#define AST_TAKE(total, entry)                                                                                         \
  if (AST_IS_PRESENT(entry)) total = ast_append(total, AST_CELL(entry))
#define AST_PLACE_OF(entry) ((entry) < begin ? 0 : (uint)min((entry) - begin, (ulong)count))
#define AST_PARTS ((__global ast_partial*)total_bytes)

// Whatever the rows' lengths, each thread loads as many entries and folds as many. Only then does a thread take a row,
// and join what the others have left of it.
AST_KERNEL(row_chunks, AST_THREADS) {
  __local ast_result cells[AST_CHUNK_ENTRIES + AST_THREADS];
  __local bool present[AST_ALL_COUNT ? 1 : AST_CHUNK_ENTRIES];
  __local uint heads[AST_CHUNK_ENTRIES / 32]; // a bit for each entry that starts a row
  const uint thread = get_local_id(0);
  for (uint word = thread; word < AST_CHUNK_ENTRIES / 32; word += AST_THREADS) heads[word] = 0;

  __global const ulong* const chunk = AST_CHUNKS + 2 * (settings.chunk + get_group_id(0));
  const ulong first_row = max(chunk[0], settings.first);
  const ulong last_row = min(max(chunk[2], chunk[0] + 1), settings.last);
  const ulong begin = chunk[0] < settings.first ? AST_OFFSETS[settings.first] : chunk[1];
  const uint count = (chunk[2] > settings.last ? AST_OFFSETS[settings.last] : chunk[3]) - begin;

  // All loads come before the first store, so that they are in flight together.
  ast_result loaded[AST_OWN_ENTRIES];
  bool counts[AST_OWN_ENTRIES];
#pragma unroll 8
  for (uint index = 0; index < AST_OWN_ENTRIES; ++index)
    counts[index] = index * AST_THREADS + thread < count && AST_COUNTS(begin + index * AST_THREADS + thread);
  if (count > 0) {
#pragma unroll 8
    for (uint index = 0; index < AST_OWN_ENTRIES; ++index)
      if (AST_ALL_COUNT || counts[index])
        loaded[index] = AST_VALUE_AT(begin + min(index * AST_THREADS + thread, count - 1));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (ulong row = first_row + thread; row < last_row; row += AST_THREADS) {
    const uint at = AST_PLACE_OF(AST_OFFSETS[row]);
    if (at < count) atomic_or(&heads[at / 32], 1U << at % 32);
  }
#pragma unroll 8
  for (uint index = 0; index < AST_OWN_ENTRIES; ++index) {
    if (counts[index]) AST_CELL(index * AST_THREADS + thread) = loaded[index];
    if (!AST_ALL_COUNT) present[AST_ALL_COUNT ? 0 : index * AST_THREADS + thread] = counts[index];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // From the right, so that each run's total ends up in its first cell.
  const uint mine = thread * AST_OWN_ENTRIES;
  ast_partial run;
  run.present = false;
#pragma unroll 8
  for (int index = AST_OWN_ENTRIES - 1; index >= 0; --index) {
    const uint at = mine + index;
    if (at >= count) continue;
    if (AST_IS_PRESENT(at)) {
      run.value = run.present ? ast_combine(AST_CELL(at), run.value) : AST_CELL(at);
      run.present = true;
    }
    if (index > 0 && (heads[at / 32] >> at % 32 & 1) == 0) continue;
    if (AST_ALL_COUNT || run.present) AST_CELL(at) = run.value;
    if (!AST_ALL_COUNT) present[AST_ALL_COUNT ? 0 : at] = run.present;
    run.present = false;
  }
  uint stride = AST_OWN_ENTRIES;
#ifdef __CUDACC__
  // One thread would take long over a long row, so each warp first joins its threads' parts.
  if (settings.has_long_rows) {
    stride *= 32;
    const uint my_heads = heads[mine / 32] >> mine % 32 & ((1U << AST_OWN_ENTRIES) - 1);
    // The threads after this one whose first cells belong to the same row as its own.
    const uint ends =
        __ballot_sync(~0U, (my_heads & 1) != 0 || mine >= count) >> 1 | __ballot_sync(~0U, my_heads > 1) | 1U << 31;
    const uint reach = __ffs(ends >> thread % 32) - 1;
    if (mine < count) AST_TAKE(run, mine);
    for (uint gap = 1; __any_sync(~0U, gap <= reach); gap *= 2) {
      __syncwarp();
      if (gap <= reach) AST_TAKE(run, mine + gap * AST_OWN_ENTRIES);
      __syncwarp();
      if (gap > reach || !run.present) continue;
      AST_CELL(mine) = run.value;
      if (!AST_ALL_COUNT) present[AST_ALL_COUNT ? 0 : mine] = true;
    }
  }
#endif
  barrier(CLK_LOCAL_MEM_FENCE);

  for (ulong row = first_row + thread; row < last_row; row += AST_THREADS) {
    const ulong row_begin = AST_OFFSETS[row];
    const ulong row_end = AST_OFFSETS[row + 1];
    const uint to = AST_PLACE_OF(row_end);
    uint at = AST_PLACE_OF(row_begin);
    ast_partial total;
    total.present = false;
    if (at < to) AST_TAKE(total, at);
    if (at % AST_OWN_ENTRIES != 0 && (at = (at | (AST_OWN_ENTRIES - 1)) + 1) < to) AST_TAKE(total, at);
#pragma unroll 4
    for (at = (at | (stride - 1)) + 1; at < to; at += stride) AST_TAKE(total, at);
    if (row_end - row_begin > AST_CHUNK_ENTRIES) AST_PARTS[get_group_id(0)] = total;
    else AST_FINISH_ROW(row, total);
  }
}

// The thread of a long row's first chunk joins its parts.
AST_KERNEL(join_row_parts, AST_THREADS) {
  const ulong mine = get_global_id(0);
  __global const ulong* const chunk = AST_CHUNKS + 2 * (settings.chunk + mine);
  if (mine >= settings.parts || chunk[2] != chunk[0] || AST_OFFSETS[chunk[0]] != chunk[1]) return;
  const ulong end = mine + (AST_OFFSETS[chunk[0] + 1] - chunk[1] + AST_CHUNK_ENTRIES - 1) / AST_CHUNK_ENTRIES;
  ast_partial total;
  total.present = false;
#pragma unroll 8
  for (ulong at = mine; at < end; ++at) {
    const ast_partial part = AST_PARTS[at];
    if (part.present) total = ast_append(total, part.value);
  }
  AST_FINISH_ROW(chunk[0], total);
}
