// Lets the host's compiler read the source that NVRTC would get.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

#define __CUDACC_RTC__
#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(threads, blocks)
// Blocks run one at a time.
#define __shared__ static
// The system's headers have these names too.
#define u_int8_t own_int8_t
#define u_int16_t own_int16_t
#define u_int32_t own_int32_t
#define u_int64_t own_int64_t

using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::cbrt, std::ceil,
    std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1, std::fabs, std::fdim,
    std::floor, std::fma, std::fmax, std::fmin, std::fmod, std::frexp, std::hypot, std::isfinite, std::isinf,
    std::isnan, std::ldexp, std::lgamma, std::log, std::log10, std::log1p, std::log2, std::nextafter, std::pow,
    std::remainder, std::rint, std::round, std::signbit, std::sin, std::sinh, std::sqrt, std::tan, std::tanh,
    std::tgamma, std::trunc;

auto rsqrt(auto x) { return 1 / sqrt(x); }
auto min(auto a, auto b) { return b < a ? b : a; }
auto max(auto a, auto b) { return a < b ? b : a; }

inline int __clz(unsigned word) { return word == 0 ? 32 : __builtin_clz(word); }
inline int __clzll(unsigned long word) { return word == 0 ? 64 : __builtin_clzl(word); }
inline int __popc(unsigned word) { return __builtin_popcount(word); }
inline int __popcll(unsigned long word) { return __builtin_popcountl(word); }
inline unsigned long __umul64hi(unsigned long a, unsigned long b) {
  return static_cast<unsigned __int128>(a) * b >> 64;
}
inline float __uint_as_float(unsigned word) { return __builtin_bit_cast(float, word); }
inline unsigned __float_as_uint(float number) { return __builtin_bit_cast(unsigned, number); }
inline double __longlong_as_double(long word) { return __builtin_bit_cast(double, word); }
inline long __double_as_longlong(double number) { return __builtin_bit_cast(long, number); }

// A thread runs undisturbed from one barrier to the next.
auto atomicAdd(auto* at, auto amount) { return std::exchange(*at, *at + amount); }
#define ast_add_in_global_memory atomicAdd
#define ast_add_in_shared_memory atomicAdd
inline unsigned atomicOr(unsigned* at, unsigned bits) { return std::exchange(*at, *at | bits); }
inline unsigned atomicInc(unsigned* at, unsigned most) { return std::exchange(*at, *at >= most ? 0 : *at + 1); }
auto atomicExch(auto* at, auto value) { return std::exchange(*at, value); }
auto atomicCAS(auto* at, auto expected, auto desired) { return *at == expected ? std::exchange(*at, desired) : *at; }
inline void __threadfence() {}
extern "C" void simulated_barrier();
#define __syncthreads simulated_barrier

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

struct alignas(8) uint2 {
  unsigned x, y;
};

struct Coordinate {
  unsigned x;
};

// As in launch.cpp.
extern struct Place {
  Coordinate block, thread, threads;
} simulated_place;
#define blockIdx simulated_place.block
#define threadIdx simulated_place.thread
#define blockDim simulated_place.threads

template <class... Parameters>
void call_with_bytes(void (*kernel)(Parameters...), void** addresses) {
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    kernel(*static_cast<const Parameters*>(addresses[index])...);
  }(std::index_sequence_for<Parameters...>());
}

// Unless it were static, all programs would share one array.
template <class... Parameters>
static const std::size_t* sizes_of_parameters(void (*)(Parameters...)) {
  static const std::size_t sizes[] = {sizeof(Parameters)..., 0};
  return sizes;
}

// It comes after the source, whose kernels all have the same parameters.
#define SIMULATED_ENTRY_POINTS                                                                                         \
  AST_KERNEL(any_kernel, 1);                                                                                           \
  extern "C" void simulated_call(decltype(&any_kernel) kernel, void** addresses) {                                     \
    call_with_bytes(kernel, addresses);                                                                                \
  }                                                                                                                    \
  extern "C" const std::size_t* simulated_sizes() { return sizes_of_parameters(decltype (&any_kernel)()); }
