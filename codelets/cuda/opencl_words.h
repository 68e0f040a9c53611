// Lets NVRTC read the OpenCL source of a reproducible call, which needs neither local memory nor barriers.

#define __global
#define __constant static __device__ const
#define __kernel extern "C" __global__
#define cl_khr_fp64
#define AST_INLINE static __device__ __forceinline__
#define AST_OVERLOAD AST_INLINE
#define AST_GROUP_SIZE(threads) __launch_bounds__(threads)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define get_group_id(axis) ((ulong)blockIdx.x)
#define get_local_id(axis) ((ulong)threadIdx.x)
#define clz __clz
