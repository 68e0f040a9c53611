// How a CUDA thread adds to a number that others add to. This text is for nvcc and for NVRTC.
#if defined __CUDA_ARCH__ && defined __cplusplus // Clang defines the first for OpenCL C too

// Runs of one key would queue at its sum. Returns false if another thread has taken the value over.
template <class Key, class T>
__device__ __forceinline__ bool ast_gather_in_warp(Key key, T& value) {
  const unsigned all = ~0U;
  unsigned gaps = 0;
  if (__activemask() != all) return true;
  for (unsigned gap = 16; gap > 0 && __all_sync(all, __shfl_xor_sync(all, key, gap) == key); gap /= 2) {
    value += __shfl_xor_sync(all, value, gap);
    gaps |= gap;
  }
  return (threadIdx.x & gaps) == 0;
}

// In a kernel that has a fence, atomicAdd would have the old value sent back.
template <class T>
__device__ __forceinline__ void ast_add_in_global_memory(T* sum, T value) {
  constexpr bool is_real = T(1) / 2 != 0;
  if (!ast_gather_in_warp((unsigned long)sum, value)) return;
  if constexpr (is_real && sizeof(T) == 4) asm volatile("red.global.add.f32 [%0], %1;" ::"l"(sum), "f"(value));
  else if constexpr (is_real) asm volatile("red.global.add.f64 [%0], %1;" ::"l"(sum), "d"(value));
  else if constexpr (sizeof(T) == 4) asm volatile("red.global.add.u32 [%0], %1;" ::"l"(sum), "r"(value));
  else asm volatile("red.global.add.u64 [%0], %1;" ::"l"(sum), "l"(value));
}

template <class T>
__device__ __forceinline__ void ast_add_in_shared_memory(T* sum, T value) {
  if (!ast_gather_in_warp((unsigned)(unsigned long)sum, value)) return;
  if constexpr (T(1) / 2 != 0) atomicAdd(sum, value);
  else if constexpr (sizeof(T) == 4) atomicAdd((unsigned*)sum, (unsigned)value);
  else atomicAdd((unsigned long long*)sum, (unsigned long long)value);
}

#endif
