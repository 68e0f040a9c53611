// The functions of the C library that the standard headers call and OpenCL lacks. Only the translator's Clang reads
// this.
#pragma once

#ifdef ASTERISM_DETAIL_TRANSLATING

#include <cmath>
#include <cstddef>

namespace asterism::detail::on_devices {

[[gnu::used]] inline int compare_bytes(const void* left, const void* right, std::size_t size) __asm__("memcmp");
inline int compare_bytes(const void* left, const void* right, std::size_t size) {
  for (std::size_t at = 0; at < size; ++at)
    if (const int difference =
            static_cast<const unsigned char*>(left)[at] - static_cast<const unsigned char*>(right)[at])
      return difference;
  return 0;
}

// The formulas keep the sign of a zero, which chooses the side of a branch cut.
template <class T>
struct Complex {
  T x, y;

  Complex times_i() const { return {-y, x}; }
  Complex over_i() const { return {y, -x}; }

  Complex exp() const { return {std::exp(x) * std::cos(y), y == 0 ? y : std::exp(x) * std::sin(y)}; }
  Complex log() const { return {std::log(std::hypot(x, y)), std::atan2(y, x)}; }
  Complex sqrt() const {
    if (std::isinf(y) || (x == 0 && y == 0)) return {std::abs(y), y};
    const T larger = std::sqrt(std::abs(x) / 2 + std::hypot(x, y) / 2);
    return x >= 0 ? Complex{larger, y / (2 * larger)} : Complex{std::abs(y) / (2 * larger), std::copysign(larger, y)};
  }
  Complex pow(Complex exponent) const {
    const Complex of_base = log();
    return Complex{exponent.x * of_base.x - exponent.y * of_base.y,
                   exponent.x * of_base.y + (exponent.y == 0 ? 0 : exponent.y * of_base.x)}
        .exp();
  }

  Complex sinh() const { return {std::sinh(x) * std::cos(y), std::cosh(x) * std::sin(y)}; }
  Complex cosh() const { return {std::cosh(x) * std::cos(y), std::sinh(x) * std::sin(y)}; }
  Complex tanh() const {
    if (std::abs(x) > 20) return {std::copysign(T(1), x), 4 * std::sin(y) * std::cos(y) * std::exp(-2 * std::abs(x))};
    const T divisor = std::sinh(x) * std::sinh(x) + std::cos(y) * std::cos(y);
    return {std::sinh(x) * std::cosh(x) / divisor, std::sin(y) * std::cos(y) / divisor};
  }
  Complex sin() const { return times_i().sinh().over_i(); }
  Complex cos() const { return times_i().cosh(); }
  Complex tan() const { return times_i().tanh().over_i(); }

  Complex asin() const {
    const Complex a = Complex{1 - x, -y}.sqrt(), b = Complex{1 + x, y}.sqrt();
    return {std::atan2(x, a.x * b.x - a.y * b.y), std::asinh(a.x * b.y - a.y * b.x)};
  }
  Complex acos() const { return {2 * std::atan2(Complex{1 - x, -y}.sqrt().x, Complex{1 + x, y}.sqrt().x), -asin().y}; }
  Complex acosh() const { return std::signbit(y) ? acos().over_i() : acos().times_i(); }
  Complex asinh() const { return over_i().asin().times_i(); }
  Complex atanh() const {
    const T size = std::abs(x);
    return {std::copysign(std::log1p(4 * size / ((1 - size) * (1 - size) + y * y)) / 4, x),
            std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
  }
  Complex atan() const { return times_i().atanh().over_i(); }

  using InC = decltype(__builtin_complex(T(), T()));
  static Complex of(InC z) { return {__real__ z, __imag__ z}; }
  InC in_c() const { return __builtin_complex(x, y); }
};

#define ASTERISM_DETAIL_IN_C(name, suffix, result, parameters, value)                                                  \
  [[gnu::used]] inline result name##_of parameters __asm__("c" #name suffix);                                          \
  inline result name##_of parameters { return value; }
#define ASTERISM_DETAIL_COMPLEX(name)                                                                                  \
  ASTERISM_DETAIL_IN_C(name, "f", _Complex float, (_Complex float z), Complex<float>::of(z).name().in_c())             \
  ASTERISM_DETAIL_IN_C(name, "", _Complex double, (_Complex double z), Complex<double>::of(z).name().in_c())
#define ASTERISM_DETAIL_OTHERS(T, suffix)                                                                              \
  ASTERISM_DETAIL_IN_C(abs, suffix, T, (_Complex T z), std::hypot(__real__ z, __imag__ z))                             \
  ASTERISM_DETAIL_IN_C(arg, suffix, T, (_Complex T z), std::atan2(__imag__ z, __real__ z))                             \
  ASTERISM_DETAIL_IN_C(pow, suffix, _Complex T, (_Complex T z, _Complex T w),                                          \
                       Complex<T>::of(z).pow(Complex<T>::of(w)).in_c())

// clang-format off
ASTERISM_DETAIL_OTHERS(float, "f") ASTERISM_DETAIL_OTHERS(double, "")
ASTERISM_DETAIL_COMPLEX(exp) ASTERISM_DETAIL_COMPLEX(log) ASTERISM_DETAIL_COMPLEX(sqrt)
ASTERISM_DETAIL_COMPLEX(sin) ASTERISM_DETAIL_COMPLEX(cos) ASTERISM_DETAIL_COMPLEX(tan)
ASTERISM_DETAIL_COMPLEX(sinh) ASTERISM_DETAIL_COMPLEX(cosh) ASTERISM_DETAIL_COMPLEX(tanh)
ASTERISM_DETAIL_COMPLEX(asin) ASTERISM_DETAIL_COMPLEX(acos) ASTERISM_DETAIL_COMPLEX(atan)
ASTERISM_DETAIL_COMPLEX(asinh) ASTERISM_DETAIL_COMPLEX(acosh) ASTERISM_DETAIL_COMPLEX(atanh)
// clang-format on

} // namespace asterism::detail::on_devices

#endif
