// Which element stands for an index past the end of an axis. This text is both C++ and OpenCL C.

enum { ast_duplicate, ast_cyclic, ast_pad, ast_reflect, ast_none, ast_surrounding };

// For an index at most `extent` outside. It has no branch, so a GPU can start all of a stencil's loads at once.
AST_SHARED long ast_index_near(long at, long offset, long extent, int edge) {
  const long index = at + offset;
  const long below = edge == ast_cyclic ? index + extent : edge == ast_reflect ? -1 - index : 0;
  const long above = edge == ast_cyclic ? index - extent : edge == ast_reflect ? 2 * extent - 1 - index : extent - 1;
  if (offset < 0) return index < 0 && edge != ast_surrounding ? below : index;
  return index >= extent && edge != ast_surrounding ? above : index;
}

AST_SHARED long ast_index_anywhere(long at, long offset, long extent, int edge) {
  long index = at + offset;
  if (index >= 0 && index < extent) return index;
  // Both repeating modes have 2 * extent as a period.
  if ((index < -extent || index >= 2 * extent) && (edge == ast_cyclic || edge == ast_reflect)) index %= 2 * extent;
  if (index < -extent && (edge == ast_cyclic || edge == ast_reflect)) index += 2 * extent;
  return ast_index_near(0, index, extent, edge);
}
