// Lets NVRTC read the OpenCL source of a call.

#define __global
#define __local __shared__
#define __private
#define __constant static __device__ const
#define __kernel extern "C" __global__
#define restrict __restrict__
#define __asm__ asm
#define cl_khr_fp64
#define cl_khr_int64_base_atomics
#define AST_INLINE static __device__ __forceinline__
#define AST_OVERLOAD AST_INLINE
#define AST_CONSTANT_SPACE
#define AST_MAKE(type) type
// A converted copy lives until the call has returned.
template <class T>
AST_INLINE T* ast_address_of(T& object) {
  return &object;
}
#define AST_ADDRESS(type, x) ast_address_of<type>(x)
#define AST_CHOSEN_ADDRESS(type, c, a, b) AST_ADDRESS(type, c ? a : b)
#define AST_LOCAL_SPACE
#define AST_FENCE __threadfence
#define AST_GROUP_SIZE(threads) __launch_bounds__(threads, AST_LEAST_GROUPS)

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define get_group_id(axis) ((ulong)blockIdx.x)
#define get_local_id(axis) ((ulong)threadIdx.x)
#define get_global_id(axis) ((ulong)blockIdx.x * blockDim.x + threadIdx.x)
#define clz(word) (sizeof(word) == 8 ? __clzll(word) : __clz(word))
#define popcount(word) (sizeof(word) == 8 ? __popcll(word) : __popc(word))
#define as_float __uint_as_float
#define as_uint __float_as_uint
#define as_double __longlong_as_double
#define as_ulong (ulong) __double_as_longlong
#define barrier(flags) __syncthreads()

#define atomic_add(at, amount) atomicAdd((uint*)(at), amount)
#define atomic_inc(at) atomicAdd((uint*)(at), 1U)
#define atomic_or(at, bits) atomicOr((uint*)(at), bits)
#define atomic_xchg(at, value) atomicExch((uint*)(at), value)
#define atomic_cmpxchg(at, expected, desired) atomicCAS((uint*)(at), expected, desired)
#define atom_add(at, amount) atomicAdd((unsigned long long*)(at), amount)
#define atom_xchg(at, value) atomicExch((unsigned long long*)(at), value)
#define atom_cmpxchg(at, expected, desired) atomicCAS((unsigned long long*)(at), expected, desired)
