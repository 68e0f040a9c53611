// The twin of common/atomics.hpp, in OpenCL 1.2.

#ifndef __CUDACC_RTC__
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
// On GPUs, mem_fence reaches only the work-group.
#ifdef __NV_CL_C_VERSION
#define AST_FENCE() __asm__ volatile("membar.gl;" ::: "memory")
#elif defined __AMDGCN__
#define AST_FENCE() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#elif defined __opencl_c_atomic_scope_device
#define AST_FENCE() atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device)
#else
#define AST_FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif
#endif

// For the flag that ends a loop around a lock. A compiler that could foresee it would move the unlocking behind the
// loop, where a lane gets only when the others of its wavefront do, and those are waiting for the lock.
#if defined __CUDACC_RTC__ || defined __NV_CL_C_VERSION
#define AST_LOCK_LOOP_FLAG bool
#else
#define AST_LOCK_LOOP_FLAG volatile bool
#endif

#define AST_ATOMICS(type, prefix)                                                                                      \
  AST_OVERLOAD type u_load_acquire(volatile __global type* shared) { return *shared; }                                 \
  AST_OVERLOAD void u_store_release(volatile __global type* shared, type value) {                                      \
    AST_FENCE();                                                                                                       \
    prefix##_xchg(shared, value);                                                                                      \
  }                                                                                                                    \
  AST_OVERLOAD type u_compare_and_swap(volatile __global type* shared, type expected, type desired) {                  \
    return prefix##_cmpxchg(shared, expected, desired);                                                                \
  }                                                                                                                    \
  AST_OVERLOAD type u_fetch_add(volatile __global type* shared, type amount) { return prefix##_add(shared, amount); }

AST_ATOMICS(uint, atomic)
#ifdef cl_khr_int64_base_atomics
AST_ATOMICS(ulong, atom)
#define AST_SWAP_LONG(shared, before, after) u_compare_and_swap((__global ulong*)(shared), before, after)
#define AST_SWAPPED_BYTES(value) sizeof(value)
#else
// It may be torn, which does not harm a flag. A program that needs more also uses one of those below, and fails to
// build.
AST_OVERLOAD void u_store_release(volatile __global ulong* shared, ulong value) {
  AST_FENCE();
  *shared = value;
}
#define AST_MISSING __attribute__((overloadable, unavailable("the device has no 64-bit atomics")))
AST_MISSING ulong u_load_acquire(volatile __global ulong* shared);
AST_MISSING ulong u_compare_and_swap(volatile __global ulong* shared, ulong expected, ulong desired);
AST_MISSING ulong u_fetch_add(volatile __global ulong* shared, ulong amount);
#define AST_SWAP_LONG(shared, before, after) 0
#define AST_SWAPPED_BYTES(value)                                                                                       \
  ({                                                                                                                   \
    _Static_assert(sizeof(value) != 8, "the device has no 64-bit atomics");                                            \
    sizeof(value);                                                                                                     \
  })
#endif

// The private side may be aligned to no more than a byte.
AST_INLINE ulong ast_word_from(const uchar* bytes, int count) {
  ulong word = 0;
  for (int index = 0; index < count; ++index) word |= (ulong)bytes[index] << 8 * index;
  return word;
}

AST_INLINE void ast_word_to(uchar* bytes, ulong word, int count) {
  for (int index = 0; index < count; ++index) bytes[index] = word >> 8 * index;
}

AST_INLINE void ast_load_fresh(uchar* own, volatile __global uchar* shared, int size) {
  const int step = size % 8 == 0 ? 8 : size % 4 == 0 ? 4 : 1;
  for (int at = 0; at < size; at += step)
    ast_word_to(own + at,
                step == 8   ? *(volatile __global ulong*)(shared + at)
                : step == 4 ? *(volatile __global uint*)(shared + at)
                            : shared[at],
                step);
}

AST_INLINE bool ast_swap_if_same(__global uchar* shared, uchar* expected, const uchar* desired, int size) {
  if (size != 4 && size != 8) return false;
  const ulong before = ast_word_from(expected, size);
  const ulong after = ast_word_from(desired, size);
  if (before == after) return true;
  const ulong found = size == 8 ? AST_SWAP_LONG(shared, before, after)
                                : u_compare_and_swap((__global uint*)shared, (uint)before, (uint)after);
  ast_word_to(expected, found, size);
  return found == before;
}

AST_INLINE bool u_is_still(volatile __global uint* shared, uint value) {
  AST_FENCE();
  return *shared == value;
}

#define u_peek(shared) (*(shared))
#define u_load_fresh(own, shared) ast_load_fresh((uchar*)(own), (__global uchar*)(shared), sizeof(*(own)))
#define u_swap_if_same(shared, expected, desired)                                                                      \
  ast_swap_if_same((__global uchar*)(shared), (uchar*)(expected), (const uchar*)(desired),                             \
                   AST_SWAPPED_BYTES(*(desired)))
#define u_add_natively(at, value, flags, sums, op) false
#define u_store_relaxed(shared, value) (*(shared) = (value))

#define ast_add_atomically u_add_atomically

#ifdef __CUDACC_RTC__
#define u_add_atomically ast_add_in_global_memory
#define u_add_to_own ast_add_in_shared_memory
#define AST_ADD(how, type, word, prefix)
#else
#define AST_ADD_INTEGERS(space, type, word, prefix)                                                                    \
  AST_OVERLOAD void u_add_atomically(space type* shared, type amount) {                                                \
    prefix##_add((space word*)shared, (word)amount);                                                                   \
  }
#define AST_ADD_REALS(space, type, word, prefix)                                                                       \
  AST_OVERLOAD void u_add_atomically(space type* shared, type amount) {                                                \
    word found = *(volatile space word*)shared;                                                                        \
    for (word old = ~found; old != found;) {                                                                           \
      old = found;                                                                                                     \
      found = prefix##_cmpxchg((space word*)shared, old, as_##word(as_##type(old) + amount));                          \
    }                                                                                                                  \
  }
#define AST_ADD(how, type, word, prefix) how(__global, type, word, prefix) how(__local, type, word, prefix)
#define u_add_to_own(own, amount) (AST_THREADS == 1 ? (void)(*(own) += (amount)) : u_add_atomically(own, amount))
#endif

AST_ADD(AST_ADD_INTEGERS, int, uint, atomic)
AST_ADD(AST_ADD_INTEGERS, uint, uint, atomic)
AST_ADD(AST_ADD_REALS, float, uint, atomic)
#ifdef cl_khr_int64_base_atomics
AST_ADD(AST_ADD_INTEGERS, long, ulong, atom)
AST_ADD(AST_ADD_INTEGERS, ulong, ulong, atom)
#ifdef cl_khr_fp64
AST_ADD(AST_ADD_REALS, double, ulong, atom)
#endif
#endif
