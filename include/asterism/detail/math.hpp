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
    std::floor, std::fma, std::fmax, std::fmin, std::fmod, std::hypot, std::isfinite, std::isinf, std::isnan,
    std::ldexp, std::lgamma, std::log, std::log10, std::log1p, std::log2, std::nextafter, std::pow, std::remainder,
    std::rint, std::round, std::signbit, std::sin, std::sinh, std::sqrt, std::tan, std::tanh, std::tgamma, std::trunc;

// These are templates so that CUDA's functions of the same name and meaning win, where they exist.

template <class T>
  requires std::is_unsigned_v<T>
ASTERISM_HOST_DEVICE constexpr auto abs(T x) {
  return +x;
}

template <class A, class B>
  requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B>
ASTERISM_HOST_DEVICE constexpr auto min(A first, B second) {
  using T = decltype(first + second);
  const auto a = static_cast<T>(first);
  const auto b = static_cast<T>(second);
  return ((b < a) | (a != a)) ? b : a; // NOLINT(misc-redundant-expression): a NaN loses, as in fmin
}

template <class A, class B>
  requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B>
ASTERISM_HOST_DEVICE constexpr auto max(A first, B second) {
  using T = decltype(first + second);
  const auto a = static_cast<T>(first);
  const auto b = static_cast<T>(second);
  return ((a < b) | (a != a)) ? b : a; // NOLINT(misc-redundant-expression): a NaN loses, as in fmax
}

template <class T>
  requires std::is_arithmetic_v<T>
ASTERISM_HOST_DEVICE auto rsqrt(T x) {
  return 1 / std::sqrt(x);
}

template <class T>
  requires std::is_arithmetic_v<T>
ASTERISM_HOST_DEVICE float rsqrtf(T x) {
  return 1 / std::sqrt(static_cast<float>(x));
}

} // namespace asterism::detail::math
