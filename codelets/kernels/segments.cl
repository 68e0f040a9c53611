// Folds of a sparse matrix's rows, which `settings.first` and `settings.last` count. They need:
//   AST_OFFSETS              where the rows start
//   AST_FLAGS                null, or takes 2 for a row that has a result and 0 for one that has none
//   ast_wanted, ast_counts   whether a row is not to be taken for empty, and whether an entry is an operand

#define AST_FINISH_ROW(row, total) ast_finish_row(row, total, carry, settings AST_ARGUMENTS)
#define AST_COUNTS(entry) ast_counts(AST_GRID, ast_locate(AST_GRID, entry) AST_ARGUMENTS)

AST_INLINE void ast_finish_row(ulong row, ast_partial total, ast_carry carry, ast_settings settings AST_PARAMETERS) {
  ast_partial result = ast_carried(carry, settings);
  if (total.present && ast_wanted(AST_GRID, ast_locate(AST_GRID, row) AST_ARGUMENTS))
    result = ast_append(result, total.value);
  if (AST_FLAGS) AST_FLAGS[row] = result.present ? 2 : 0;
  AST_STORE(row, result.value);
}

// A thread takes `settings.chunk` whole rows.
AST_KERNEL(whole_rows, AST_THREADS) {
  const ulong first = settings.first + get_global_id(0) * settings.chunk;
  for (ulong row = first; row < min(first + settings.chunk, settings.last); ++row) {
    ast_partial total;
    total.present = false;
    const ulong last = AST_OFFSETS[row + 1];
    const bool is_wanted = ast_wanted(AST_GRID, ast_locate(AST_GRID, row) AST_ARGUMENTS);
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
