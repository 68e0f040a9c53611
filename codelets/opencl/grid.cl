// The twin of common/grid.hpp, for a call of AST_RANK axes.

enum { ast_inside, ast_near, ast_anywhere };

typedef struct {
  ulong flat;
  ulong at[4];
  int reach;
  int before[4], after[4];
  ulong past_corner;
} ast_position;

typedef struct {
  ulong extent[4], margin[4], skipped[4];
  ulong line_length, interleaved_lines;
  int is_misaligned, is_reproducible;
} ast_grid;

typedef struct {
  ulong extent[4];
  long step[4];
  ulong window[4];
  int radius[4], edge[4];
  long colour;
} ast_layout;

// Its start, which is all that most arguments need.
typedef struct {
  ulong extent[4];
} ast_extents;

typedef struct {
  uint columns, lines, column_blocks, line_blocks;
  ulong blocks;
} ast_tiling;

// What every kernel is told. The host's KernelSettings has the same layout.
typedef struct {
  ast_grid grid;
  ulong first, last;
  ulong chunk; // the elements of one work-group
  ulong parts; // of each line
  ast_tiling tiling;
  int margins_fit, commutative, has_carry, exclusive;
} ast_settings;

AST_INLINE ast_position ast_locate(ast_grid grid, ulong flat) {
  ast_position position = {flat, {0, 0, 0, 0}, ast_anywhere};
#pragma unroll
  for (int axis = AST_RANK - 1; axis > 0; --axis) {
    position.at[axis] = flat % grid.extent[axis];
    flat /= grid.extent[axis];
  }
  position.at[0] = flat;
  return position;
}

// Whether the box between two corners is at least `border` from both ends of each axis.
AST_INLINE bool ast_clears(ast_grid grid, const ulong* border, ast_position low, ast_position high) {
  bool clear = true;
#pragma unroll
  for (int axis = 0; axis < AST_RANK; ++axis)
    clear &= (low.at[axis] >= border[axis]) & (high.at[axis] + border[axis] < grid.extent[axis]);
  return clear;
}

AST_INLINE ulong ast_stride(ast_grid grid, int axis) {
  ulong stride = 1;
#pragma unroll
  for (int inner = 1; inner < AST_RANK; ++inner)
    if (inner > axis) stride *= grid.extent[inner];
  return stride;
}

// Where an element of a block lies, from its first.
AST_INLINE long ast_offset_at(ast_layout layout, ast_position position) {
  long offset = 0;
#pragma unroll
  for (int axis = 0; axis < AST_RANK; ++axis) offset += (long)position.at[axis] * layout.step[axis];
  return offset;
}

AST_INLINE long ast_offset_of(ast_layout layout, ulong flat) {
  long offset = 0;
#pragma unroll
  for (int axis = AST_RANK - 1; axis > 0; --axis) {
    offset += (long)(flat % layout.extent[axis]) * layout.step[axis];
    flat /= layout.extent[axis];
  }
  return offset + (long)flat * layout.step[0];
}

// The twin of KeptReader in common/readers.hpp.
AST_INLINE bool ast_is_kept(ast_grid grid, ast_layout layout, ast_position position) {
  ulong sum = layout.colour;
  bool at_border = false;
#pragma unroll
  for (int axis = 0; axis < AST_RANK; ++axis) {
    sum += position.at[axis];
    at_border |=
        (position.at[axis] < layout.radius[axis]) | (position.at[axis] + layout.radius[axis] >= grid.extent[axis]);
  }
  return at_border | (sum % 2 != 0);
}
