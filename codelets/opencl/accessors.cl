// The twins of common/accessors.hpp and common/region.hpp. This text is repeated for each element type AST_T, and
// AST_NAME makes its names. A call v(i) in the user's text becomes Vec_at(v, i).

typedef struct {
  __global const AST_T* u_data;
  ulong u_size;
} AST_NAME(Vec), AST_NAME(Row);

typedef struct {
  __global const AST_T* u_data;
  ulong u_size, u_step;
} AST_NAME(Col);

typedef struct {
  __global const AST_T* u_data;
  ulong u_size, u_rows, u_cols;
} AST_NAME(Mat);

typedef struct {
  __global const AST_T* u_data;
  ulong u_size, u_extent[4];
} AST_NAME(Ten3), AST_NAME(Ten4);

typedef struct {
  __global const AST_T* u_data;
  __global const uint* u_columns;
  ulong u_size;
} AST_NAME(SparseRow);

typedef struct {
  __global AST_T* u_data;
} AST_NAME(Shared);

typedef struct {
  __global AST_T* u_data;
  AST_LOCAL_SPACE AST_T* u_own;
  bool u_has_own;
  __private uint* u_error;
} AST_NAME(Sums);

AST_INLINE AST_T AST_NAME(SparseRow_at)(AST_NAME(SparseRow) r, ulong k) { return r.u_data[k]; }
AST_INLINE AST_T AST_NAME(Vec_at)(AST_NAME(Vec) v, ulong i) { return v.u_data[i]; }

AST_INLINE AST_T AST_NAME(Row_at)(AST_NAME(Row) r, ulong j) { return r.u_data[j]; }

AST_INLINE AST_T AST_NAME(Col_at)(AST_NAME(Col) c, ulong i) { return c.u_data[i * c.u_step]; }

AST_INLINE AST_T AST_NAME(Mat_at)(AST_NAME(Mat) m, ulong i, ulong j) { return m.u_data[i * m.u_cols + j]; }

AST_INLINE AST_T AST_NAME(Ten3_at)(AST_NAME(Ten3) t, ulong i, ulong j, ulong k) {
  return t.u_data[(i * t.u_extent[1] + j) * t.u_extent[2] + k];
}

AST_INLINE AST_T AST_NAME(Ten4_at)(AST_NAME(Ten4) t, ulong i, ulong j, ulong k, ulong l) {
  return t.u_data[((i * t.u_extent[1] + j) * t.u_extent[2] + k) * t.u_extent[3] + l];
}

typedef struct {
  __global const AST_T* u_data;
  ulong u_size, u_extent[4], u_step[4];
} AST_NAME(Pool), AST_NAME(Pool1D), AST_NAME(Pool2D), AST_NAME(Pool3D), AST_NAME(Pool4D);

AST_INLINE AST_NAME(Pool) AST_NAME(pool_of)(__global const AST_T* data, ast_layout layout, ast_position position) {
  AST_NAME(Pool) pool = {data, 1};
  ulong step = 1;
#pragma unroll
  for (int axis = AST_RANK - 1; axis >= 0; --axis) {
    pool.u_data += position.at[axis] * layout.step[axis] * step;
    pool.u_size *= pool.u_extent[axis] = layout.window[axis];
    pool.u_step[axis] = step;
    step *= layout.extent[axis];
  }
  return pool;
}

AST_INLINE AST_T AST_NAME(Pool1D_at)(AST_NAME(Pool) p, ulong i) { return p.u_data[i]; }

AST_INLINE AST_T AST_NAME(Pool2D_at)(AST_NAME(Pool) p, ulong i, ulong j) { return p.u_data[i * p.u_step[0] + j]; }

AST_INLINE AST_T AST_NAME(Pool3D_at)(AST_NAME(Pool) p, ulong i, ulong j, ulong k) {
  return p.u_data[i * p.u_step[0] + j * p.u_step[1] + k];
}

AST_INLINE AST_T AST_NAME(Pool4D_at)(AST_NAME(Pool) p, ulong i, ulong j, ulong k, ulong l) {
  return p.u_data[i * p.u_step[0] + j * p.u_step[1] + k * p.u_step[2] + l];
}

// Its radii go by its own axes, and the rest by the grid's.
typedef struct {
  int u_radius[4];
  __global const AST_T* corner;
  long stride[AST_RANK], corner_at[AST_RANK], extent[AST_RANK];
  int edge[AST_RANK], before[AST_RANK], after[AST_RANK];
  int reach;
  int first_axis; // of the grid. Unless that is 0, the region has only this one
  int lane_axis;  // along which the tile's rows lie, if they are next to each other in memory
  AST_T pad;
} AST_NAME(Region), AST_NAME(Region1D), AST_NAME(Region2D), AST_NAME(Region3D), AST_NAME(Region4D);

// The axes that its function does not name are read at offset 0.
AST_INLINE AST_NAME(Region) AST_NAME(region_of)(__global const AST_T* data, ast_layout layout, AST_T pad,
                                                int first_axis, ast_grid grid, ast_position position) {
  AST_NAME(Region) region;
  region.corner = data + (position.flat - position.past_corner);
  region.reach = position.reach;
  region.first_axis = first_axis;
  region.lane_axis = AST_RANK - 1;
  region.pad = pad;
  AST_FOR_AXES({
    region.u_radius[axis] = layout.radius[(first_axis + axis) % 4];
    region.edge[axis] = layout.edge[axis];
    region.before[axis] = position.before[axis];
    region.after[axis] = position.after[axis];
    region.stride[axis] = ast_stride(grid, axis);
    region.corner_at[axis] = position.at[axis] - position.before[axis];
    region.extent[axis] = grid.extent[axis];
  })
  return region;
}

// The twin of BlockRegionReader.
AST_INLINE AST_NAME(Region) AST_NAME(region_of_block)(__global const AST_T* data, ast_layout layout, AST_T pad,
                                                      int first_axis, ast_grid grid, ast_position position) {
  AST_NAME(Region) region = AST_NAME(region_of)(data, layout, pad, first_axis, grid, position);
  region.corner = data + ast_offset_at(layout, position);
  region.lane_axis = -1;
  AST_FOR_AXES({
    region.before[axis] = region.after[axis] = 0;
    region.stride[axis] = layout.step[axis];
    region.corner_at[axis] = position.at[axis];
  })
  return region;
}

AST_INLINE long AST_NAME(steps_from_corner)(AST_NAME(Region) r, int axis, long offset, bool* padded) {
  const long steps = r.before[axis] + offset;
  if (r.reach == ast_inside || (steps >= 0 && offset <= r.after[axis])) return steps;
  // Such a cell is not loaded, so its address can stay a constant away from the corner's.
  if (AST_IS_FIXED && r.edge[axis] == ast_pad) {
    *padded |= (ast_index)(r.corner_at[axis] + steps) >= (ast_index)r.extent[axis];
    return steps;
  }
  const long index = r.reach == ast_near ? ast_index_near(r.corner_at[axis], steps, r.extent[axis], r.edge[axis])
                                         : ast_index_anywhere(r.corner_at[axis], steps, r.extent[axis], r.edge[axis]);
  *padded |= (r.edge[axis] == ast_pad) & (index != r.corner_at[axis] + steps);
  return index - r.corner_at[axis];
}

AST_INLINE AST_T AST_NAME(load_from_row)(__global const AST_T* row, long lane, int lanes) {
  if (lanes == 1) return row[lane];
  const union {
    ulong bits;
    AST_T value;
  } element = {ast_bits_of_row((__global const uchar*)(row + (lane & -(long)lanes)), lanes * sizeof(AST_T),
                               (lane & (lanes - 1)) * sizeof(AST_T))};
  return element.value;
}

AST_INLINE AST_T AST_NAME(Region4D_at)(AST_NAME(Region) r, long i, long j, long k, long l) {
  const long offsets[4] = {i, j, k, l};
  bool padded = false;
  long row = 0;
  long lane = 0;
  int lanes = 1;
  AST_FOR_AXES({
    const long offset = r.first_axis == 0 ? offsets[axis] : axis == r.first_axis ? i : 0;
    const long steps = AST_NAME(steps_from_corner)(r, axis, offset, &padded);
    if (axis != r.lane_axis) row += steps * r.stride[axis];
    else lane = steps;
    if (axis == r.lane_axis && -r.before[axis] <= offset && offset <= r.after[axis])
      lanes = ast_lanes(r.before[axis] + 1 + r.after[axis], sizeof(AST_T));
  })
  if (AST_IS_FIXED && padded) return r.pad;
  const AST_T value = AST_NAME(load_from_row)(r.corner + row, lane, lanes);
  return padded ? r.pad : value;
}

AST_INLINE AST_T AST_NAME(Region3D_at)(AST_NAME(Region) r, long i, long j, long k) {
  return AST_NAME(Region4D_at)(r, i, j, k, 0);
}

AST_INLINE AST_T AST_NAME(Region2D_at)(AST_NAME(Region) r, long i, long j) {
  return AST_NAME(Region4D_at)(r, i, j, 0, 0);
}

AST_INLINE AST_T AST_NAME(Region1D_at)(AST_NAME(Region) r, long i) { return AST_NAME(Region4D_at)(r, i, 0, 0, 0); }
