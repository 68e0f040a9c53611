// Compiles a loop for several instruction sets and picks one at run time.
#pragma once

#include <asterism/codelets/common/grid.hpp>

#ifdef __clang__
#define ASTERISM_HOT_LOOP __attribute__((flatten, noinline))
#define ASTERISM_UNFUSED_LOOP ASTERISM_HOT_LOOP
#define ASTERISM_INDEPENDENT_ITERATIONS
#define ASTERISM_NOT_UNROLLED
#else
// GCC's -O2 vectorises only loops whose length it knows.
#define ASTERISM_HOT_LOOP __attribute__((flatten, noinline, optimize("O3")))
#define ASTERISM_UNFUSED_LOOP __attribute__((flatten, noinline, optimize("O3", "fp-contract=off")))
#define ASTERISM_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
// A short loop that GCC has unrolled is seldom vectorised.
#ifdef __CUDACC__
// nvcc passes the pragma on, but warns that it does not know it.
#define ASTERISM_NOT_UNROLLED                                                                                          \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 1") _Pragma("nv_diagnostic pop")
#else
#define ASTERISM_NOT_UNROLLED _Pragma("GCC unroll 1")
#endif
#endif

namespace asterism::detail::cpu {

template <class Loop>
ASTERISM_UNFUSED_LOOP auto run_unfused(const Loop& loop) {
  return loop();
}

#ifdef __x86_64__

template <class Loop>
ASTERISM_HOT_LOOP __attribute__((target("avx2,fma,bmi2"))) auto run_avx2(const Loop& loop) {
  return loop();
}

template <class Loop>
ASTERISM_HOT_LOOP __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,avx2,fma,bmi2"))) auto
run_avx512(const Loop& loop) {
  return loop();
}

template <class Loop>
auto vectorised(const Grid& grid, const Loop& loop) {
  if (grid.is_reproducible != 0) return run_unfused(loop);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
    return run_avx512(loop);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
    return run_avx2(loop);
  return run_unfused(loop);
}

#else

template <class Loop>
ASTERISM_HOT_LOOP auto run_baseline(const Loop& loop) {
  return loop();
}

template <class Loop>
auto vectorised(const Grid& grid, const Loop& loop) {
  return grid.is_reproducible != 0 ? run_unfused(loop) : run_baseline(loop);
}

#endif

} // namespace asterism::detail::cpu
