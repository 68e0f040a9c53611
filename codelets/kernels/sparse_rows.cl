// A map of a sparse matrix's rows, which start at AST_OFFSETS. A work-group sorts its rows by the bit width of their
// lengths, so that the threads of a warp finish together.
AST_KERNEL(map_rows, AST_THREADS) {
  __local uint counts[AST_THREADS], order[AST_THREADS];
  const uint thread = get_local_id(0);
  const ulong begin = ast_chunk_begin(settings);
  const bool has_row = begin + thread < settings.last;
  const ulong length = has_row ? AST_OFFSETS[begin + thread + 1] - AST_OFFSETS[begin + thread] : 0;
  const uint group = min((uint)(64 - clz(length)), (uint)AST_THREADS - 1);
  counts[thread] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint place = has_row ? atomic_inc(&counts[group]) : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint shorter = 0; shorter < group; ++shorter) place += counts[shorter];
  if (has_row) order[place] = thread;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (has_row) AST_STORE(begin + order[thread], AST_VALUE_AT(begin + order[thread]));
}
