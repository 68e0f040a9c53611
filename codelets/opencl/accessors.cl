// The twins of common/accessors.hpp and common/region.hpp. This text is repeated for each element type AST_T, and
// AST_NAME makes its names. A call v(i) in the user's text becomes Vec_at(v, i).

typedef struct {
  __global const AST_T* u_data;
  ulong u_size;
} AST_NAME(Vec), AST_NAME(Row);

typedef struct {
  __global const AST_T* u_data;
  ulong u_size, u_rows, u_cols;
} AST_NAME(Mat);

typedef struct {
  __global const AST_T* u_data;
  ulong u_size, u_extent[4];
} AST_NAME(Ten3), AST_NAME(Ten4);

AST_INLINE AST_T AST_NAME(Vec_at)(AST_NAME(Vec) v, ulong i) { return v.u_data[i]; }

AST_INLINE AST_T AST_NAME(Row_at)(AST_NAME(Row) r, ulong j) { return r.u_data[j]; }

AST_INLINE AST_T AST_NAME(Mat_at)(AST_NAME(Mat) m, ulong i, ulong j) { return m.u_data[i * m.u_cols + j]; }

AST_INLINE AST_T AST_NAME(Ten3_at)(AST_NAME(Ten3) t, ulong i, ulong j, ulong k) {
  return t.u_data[(i * t.u_extent[1] + j) * t.u_extent[2] + k];
}

AST_INLINE AST_T AST_NAME(Ten4_at)(AST_NAME(Ten4) t, ulong i, ulong j, ulong k, ulong l) {
  return t.u_data[((i * t.u_extent[1] + j) * t.u_extent[2] + k) * t.u_extent[3] + l];
}

typedef struct {
  int u_radius[4];
  __global const AST_T* centre;
  long stride[4], at[4], extent[4];
  int edge[4];
  int reach;
  AST_T pad;
} AST_NAME(Region), AST_NAME(Region1D), AST_NAME(Region2D), AST_NAME(Region3D), AST_NAME(Region4D);

// Its axes are the grid's from `first_axis` on.
AST_INLINE AST_NAME(Region) AST_NAME(region_of)(__global const AST_T* data, ast_layout layout, AST_T pad,
                                                int first_axis, ast_grid grid, ast_position position) {
  AST_NAME(Region) region;
  region.centre = data + position.flat;
  region.reach = position.reach;
  region.pad = pad;
#pragma unroll
  for (int own = 0; own < 4; ++own) {
    const int axis = (first_axis + own) % 4;
    region.u_radius[own] = layout.radius[axis];
    region.edge[own] = layout.edge[axis];
    region.stride[own] = ast_stride(grid, axis);
    region.at[own] = position.at[axis];
    region.extent[own] = grid.extent[axis];
  }
  return region;
}

AST_INLINE long AST_NAME(step)(AST_NAME(Region) r, int axis, long offset, bool* padded) {
  if (r.reach == ast_inside || offset == 0) return offset * r.stride[axis];
  const long index = r.reach == ast_near ? ast_index_near(r.at[axis], offset, r.extent[axis], r.edge[axis])
                                         : ast_index_anywhere(r.at[axis], offset, r.extent[axis], r.edge[axis]);
  *padded |= (r.edge[axis] == ast_pad) & (index != r.at[axis] + offset);
  return (index - r.at[axis]) * r.stride[axis];
}

AST_INLINE AST_T AST_NAME(Region4D_at)(AST_NAME(Region) r, long i, long j, long k, long l) {
  bool padded = false;
  long shift = AST_NAME(step)(r, 0, i, &padded);
  shift += AST_NAME(step)(r, 1, j, &padded);
  shift += AST_NAME(step)(r, 2, k, &padded);
  shift += AST_NAME(step)(r, 3, l, &padded);
  const AST_T value = r.centre[shift];
  return padded ? r.pad : value;
}

AST_INLINE AST_T AST_NAME(Region3D_at)(AST_NAME(Region) r, long i, long j, long k) {
  return AST_NAME(Region4D_at)(r, i, j, k, 0);
}

AST_INLINE AST_T AST_NAME(Region2D_at)(AST_NAME(Region) r, long i, long j) {
  return AST_NAME(Region4D_at)(r, i, j, 0, 0);
}

AST_INLINE AST_T AST_NAME(Region1D_at)(AST_NAME(Region) r, long i) { return AST_NAME(Region4D_at)(r, i, 0, 0, 0); }
