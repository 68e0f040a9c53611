// The twin of common/grid.hpp, for a call of AST_RANK axes.

enum { ast_inside, ast_near, ast_anywhere };
typedef int ast_reach;

// Wide enough for every flat index of the call.
typedef AST_INDEX ast_index;

typedef struct {
  ulong flat;
  ulong at[4];
  ast_reach reach;
  int before[4], after[4];
  ulong past_corner;
#if AST_HAS_SUMS
  AST_LOCAL_SPACE void* own_sums;
  bool has_own_sums;
  __private uint* error;
#endif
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
  uint columns, lines, column_blocks, line_blocks, margins_fit;
} ast_tiling;

// What every kernel is told. The host's KernelSettings has the same layout.
typedef struct {
  ast_grid grid;
  ulong first, last;
  ulong chunk, parts, place, colour, result, ended_groups;
  ast_tiling tiling;
  int commutative, has_carry, exclusive, finishes, has_long_rows;
} ast_settings;

// Runs a statement for each `axis`. A stencil has these for each read of each cell, and NVRTC takes ten times as long
// over a program if they are loops.
#define AST_FOR_AXIS(number, statement)                                                                                \
  if (number < AST_RANK) {                                                                                             \
    const int axis = number % AST_RANK;                                                                                \
    statement;                                                                                                         \
  }
#define AST_FOR_AXES(statement)                                                                                        \
  AST_FOR_AXIS(0, statement) AST_FOR_AXIS(1, statement) AST_FOR_AXIS(2, statement) AST_FOR_AXIS(3, statement)

AST_INLINE ast_position ast_locate(ast_grid grid, ulong flat) {
  ast_position position = {flat, {0, 0, 0, 0}, ast_anywhere};
  ast_index rest = flat;
#pragma unroll
  for (int axis = AST_RANK - 1; axis > 0; --axis) {
    position.at[axis] = rest % (ast_index)grid.extent[axis];
    rest /= (ast_index)grid.extent[axis];
  }
  position.at[0] = rest;
  return position;
}

// Whether the box between two corners is at least `border` from both ends of each axis.
AST_INLINE bool ast_clears(ast_grid grid, const ulong* border, ast_position low, ast_position high) {
  bool clear = true;
  AST_FOR_AXES(clear &= (low.at[axis] >= border[axis]) & (high.at[axis] + border[axis] < grid.extent[axis]))
  return clear;
}

AST_INLINE ulong ast_stride(ast_grid grid, int of_axis) {
  ulong stride = 1;
  AST_FOR_AXES(if (axis > of_axis) stride *= grid.extent[axis])
  return stride;
}

AST_INLINE ulong ast_plane(ast_grid grid) { return ast_stride(grid, 0); }

// Where an element of a block lies, from its first.
AST_INLINE long ast_offset_at(ast_layout layout, ast_position position) {
  long offset = 0;
  AST_FOR_AXES(offset += (long)position.at[axis] * layout.step[axis])
  return offset;
}

AST_INLINE long ast_offset_of(ast_layout layout, ast_index flat) {
  long offset = 0;
#pragma unroll
  for (int axis = AST_RANK - 1; axis > 0; --axis) {
    offset += (long)(flat % (ast_index)layout.extent[axis]) * layout.step[axis];
    flat /= (ast_index)layout.extent[axis];
  }
  return offset + (long)flat * layout.step[0];
}

// The twin of KeptReader in common/readers.hpp.
AST_INLINE bool ast_is_kept(ast_grid grid, ast_layout layout, ast_position position) {
  ulong sum = layout.colour;
  bool at_border = false;
  AST_FOR_AXES({
    sum += position.at[axis];
    at_border |=
        (position.at[axis] < layout.radius[axis]) | (position.at[axis] + layout.radius[axis] >= grid.extent[axis]);
  })
  return at_border | (sum % 2 != 0);
}

// The twin of common/lines.hpp.
enum { ast_runs, ast_rows, ast_cols };

typedef struct {
  ulong group, lane;
} ast_line;

AST_INLINE ast_line ast_line_numbered(ast_grid grid, ulong number) {
  const ast_line line = {AST_WALK == ast_cols ? number / grid.interleaved_lines : number,
                         AST_WALK == ast_cols ? number % grid.interleaved_lines : 0};
  return line;
}

AST_INLINE ulong ast_operands(ast_grid grid, ast_line line) {
  const ulong all = ast_plane(grid) * grid.extent[0] / grid.interleaved_lines;
  return min(grid.line_length, all - line.group * grid.line_length);
}

AST_INLINE ast_position ast_operand_at(ast_grid grid, ast_line line, ulong step) {
  const ulong row = line.group * grid.line_length + step;
  if (AST_WALK == ast_runs) return ast_locate(grid, row);
  const ast_position in_row = {row, {line.group, step, 0, 0}, ast_anywhere};
  const ast_position in_col = {row * grid.interleaved_lines + line.lane,
                               {AST_RANK == 2 ? row : line.group, AST_RANK == 2 ? line.lane : step, line.lane, 0},
                               ast_anywhere};
  return AST_WALK == ast_rows ? in_row : in_col;
}

// Loads an aligned row of 4, 8 or 16 bytes in one go, and gives those from `first` on.
AST_INLINE ulong ast_bits_of_row(__global const uchar* row, uint bytes, uint first) {
  uint x = 0, y = 0, z = 0, w = 0;
#if defined __CUDA_ARCH__ || defined __NV_CL_C_VERSION
  // The compiler would split a plain load up again. It does merge equal ones of these.
  if (bytes == 4) __asm__("ld.global.nc.b32 %0, [%1];" : "=r"(x) : "l"(row));
  else if (bytes == 8) __asm__("ld.global.nc.v2.b32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(row));
  else __asm__("ld.global.nc.v4.b32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(row));
#else
  if (bytes == 16) {
    const uint4 words = *(__global const uint4*)row;
    x = words.x, y = words.y, z = words.z, w = words.w;
  } else if (bytes == 8) {
    const uint2 words = *(__global const uint2*)row;
    x = words.x, y = words.y;
  } else {
    x = *(__global const uint*)row;
  }
#endif
  return (ulong)(first < 8 ? y : w) << 32 | (first < 4 ? x : first < 8 ? y : first < 12 ? z : w) >> first % 4 * 8;
}

// How many elements of a tile's row are loaded in one go. They are aligned as the tile is.
AST_INLINE int ast_lanes(int width, int bytes) {
  return bytes > 8 || (bytes & (bytes - 1)) != 0 || width * bytes < 4 ? 1 : width * bytes > 16 ? 16 / bytes : width;
}
