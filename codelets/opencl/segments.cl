// The twin of common/segments.hpp. `settings.first` and `settings.last` count rows.

#define AST_FINISH_ROW(row, total) ast_finish_row(row, total, carry, settings AST_ARGUMENTS)
#define AST_COUNTS(entry) ast_counts(settings.grid, ast_locate(settings.grid, entry) AST_ARGUMENTS)

AST_INLINE void ast_finish_row(ulong row, ast_partial total, ast_carry carry, ast_settings settings AST_PARAMETERS) {
  ast_partial result = ast_carried(carry, settings);
  if (total.present) result = ast_append(result, total.value);
#ifdef AST_FLAGS
  AST_FLAGS[row] = result.present ? 2 : 0;
#endif
  AST_STORE(row, result.value);
}

// A thread takes `settings.chunk` whole rows.
AST_KERNEL(whole_rows, AST_THREADS) {
  const ulong first = settings.first + (get_group_id(0) * AST_THREADS + get_local_id(0)) * settings.chunk;
  for (ulong row = first; row < min(first + settings.chunk, settings.last); ++row) {
    ast_partial total;
    total.present = false;
    const ulong last = AST_OFFSETS[row + 1];
    const bool is_wanted = ast_wanted(settings.grid, ast_locate(settings.grid, row) AST_ARGUMENTS);
    const ulong section_entries = AST_LINE_BLOCK * AST_LINE_BLOCK;
    for (ulong start = is_wanted ? AST_OFFSETS[row] : last; start < last; start += section_entries) {
      ast_partial section;
      section.present = false;
      for (ulong begin = start; begin < min(start + section_entries, last); begin += AST_LINE_BLOCK) {
        ast_partial block;
        block.present = false;
        for (ulong entry = begin; entry < min(begin + AST_LINE_BLOCK, last); ++entry)
          if (AST_COUNTS(entry)) block = ast_append(block, AST_VALUE_AT(entry));
        if (block.present) section = ast_append(section, block.value);
      }
      if (section.present) total = ast_append(total, section.value);
    }
    AST_FINISH_ROW(row, total);
  }
}
