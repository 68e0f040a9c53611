// The math functions that a portable function sees. codelets/opencl/math.cl gives them the same meaning in OpenCL.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <type_traits>

namespace asterism::detail::math {

using std::abs, std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::cbrt, std::ceil,
    std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1, std::fabs, std::fdim,
    std::floor, std::fma, std::fmax, std::fmin, std::fmod, std::hypot, std::isfinite, std::isinf, std::isnan, std::labs,
    std::llabs, std::llrint, std::llround, std::lrint, std::lround, std::ldexp, std::lgamma, std::log, std::log10,
    std::log1p, std::log2, std::nextafter, std::pow, std::remainder, std::rint, std::round, std::signbit, std::sin,
    std::sinh, std::sqrt, std::tan, std::tanh, std::tgamma, std::trunc;

// These are templates so that CUDA's functions of the same name and meaning win, where they exist.

template <class T>
  requires std::is_unsigned_v<T>
ASTERISM_HOST_DEVICE constexpr auto abs(T x) {
  return +x;
}

// A NaN loses, as in fmin and fmax. With both tests in one condition, GCC does not vectorise a chain of these.
template <class A, class B>
  requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B>
ASTERISM_HOST_DEVICE constexpr auto min(A first, B second) {
  using T = decltype(first + second);
  const auto a = static_cast<T>(first);
  const auto b = static_cast<T>(second);
  const T kept = a != a ? b : a; // NOLINT(misc-redundant-expression)
  return b < kept ? b : kept;
}

template <class A, class B>
  requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B>
ASTERISM_HOST_DEVICE constexpr auto max(A first, B second) {
  using T = decltype(first + second);
  const auto a = static_cast<T>(first);
  const auto b = static_cast<T>(second);
  const T kept = a != a ? b : a; // NOLINT(misc-redundant-expression)
  return kept < b ? b : kept;
}

// A portable function inherits these, so that they hide CUDA's. On the host, those take a float through a double.
struct InverseRoots {
  template <class T>
    requires std::is_arithmetic_v<T>
  ASTERISM_HOST_DEVICE static auto rsqrt(T x) {
#ifdef __CUDA_ARCH__
    return ::rsqrt(static_cast<decltype(std::sqrt(x))>(x));
#else
    return 1 / std::sqrt(x);
#endif
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  ASTERISM_HOST_DEVICE static float rsqrtf(T x) {
    return rsqrt(static_cast<float>(x));
  }
};

// For lambdas.
namespace inverse_roots {

template <class T>
ASTERISM_HOST_DEVICE auto rsqrt(T x) {
  return InverseRoots::rsqrt(x);
}

template <class T>
ASTERISM_HOST_DEVICE float rsqrtf(T x) {
  return InverseRoots::rsqrtf(x);
}

} // namespace inverse_roots

} // namespace asterism::detail::math

// CUDA's min and max win over ours, and on the host they call these. A call to libm would keep a loop from vectorising.
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
#define ASTERISM_DETAIL_INLINE_LIBM(T, name, ours)                                                                     \
  extern "C" {                                                                                                         \
  extern inline __attribute__((gnu_inline, always_inline)) T name(T a, T b) noexcept {                                 \
    return asterism::detail::math::ours(a, b);                                                                         \
  }                                                                                                                    \
  }
ASTERISM_DETAIL_INLINE_LIBM(float, fminf, min)
ASTERISM_DETAIL_INLINE_LIBM(float, fmaxf, max)
ASTERISM_DETAIL_INLINE_LIBM(double, fmin, min)
ASTERISM_DETAIL_INLINE_LIBM(double, fmax, max)
#undef ASTERISM_DETAIL_INLINE_LIBM
#endif
