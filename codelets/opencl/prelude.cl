// The start of every program. Names from the user's text have the prefix u_, so none can clash with OpenCL's.

#ifndef __CUDACC_RTC__
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if AST_REPRODUCIBLE
#pragma OPENCL FP_CONTRACT OFF
#endif
#define AST_INLINE static inline __attribute__((always_inline))
#define AST_OVERLOAD AST_INLINE __attribute__((overloadable))
#define AST_MAKE(type) (type) // before a braced list
// What a reference to `type` would refer to: the variable, or a converted copy.
#define AST_IS(type, x) __builtin_types_compatible_p(__typeof__(x), type)
#define AST_ADDRESS(type, x) __builtin_choose_expr(AST_IS(type, x), &(x), (type __private[1]){x})
#define AST_CHOSEN_ADDRESS(type, c, a, b)                                                                              \
  __builtin_choose_expr(AST_IS(type, a) && AST_IS(type, b), c ? (type*)&a : (type*)&b, (type __private[1]){c ? a : b})
#define AST_CONSTANT_SPACE __constant
#define AST_LOCAL_SPACE __local // of what a pointer points to
#define AST_GROUP_SIZE(threads) __attribute__((reqd_work_group_size(threads, 1, 1)))
#endif

#define AST_SHARED AST_INLINE

typedef char u_int8_t;
typedef short u_int16_t;
typedef int u_int32_t;
typedef long u_int64_t;
typedef uchar u_uint8_t;
typedef ushort u_uint16_t;
typedef uint u_uint32_t;
typedef ulong u_uint64_t;

typedef struct {
  ulong u_row, u_col;
} u_Index2D;

typedef struct {
  ulong u_i, u_j, u_k;
} u_Index3D;

typedef struct {
  ulong u_i, u_j, u_k, u_l;
} u_Index4D;
