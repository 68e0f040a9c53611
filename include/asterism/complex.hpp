// Complex numbers for portable functions. OpenCL C has no operators for them, so these are named as in C. Each has a
// float form that ends in f. The layout is that of std::complex.
#pragma once

#include <asterism/portable.hpp>

#include <ostream>

namespace asterism {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ASTERISM_DETAIL_COMPLEX(Z, Real, f)                                                                            \
  ASTERISM_STRUCT(Z, { Real re, im; });                                                                                \
  ASTERISM_FUNCTION(Z, cmake##f, (Real re, Real im), {                                                                 \
    const Z z = {re, im};                                                                                              \
    return z;                                                                                                          \
  });                                                                                                                  \
  ASTERISM_FUNCTION(Z, cpolar##f, (Real size, Real angle),                                                             \
                    { return cmake##f(size * cos(angle), size * sin(angle)); });                                       \
  ASTERISM_FUNCTION(Z, cconj##f, (Z z), { return cmake##f(z.re, -z.im); });                                            \
  ASTERISM_FUNCTION(Real, cnorm##f, (Z z), { return z.re * z.re + z.im * z.im; });                                     \
  ASTERISM_FUNCTION(Real, cabs##f, (Z z), { return hypot(z.re, z.im); });                                              \
  ASTERISM_FUNCTION(Real, carg##f, (Z z), { return atan2(z.im, z.re); });                                              \
  ASTERISM_FUNCTION(Z, cscale##f, (Z z, Real factor), { return cmake##f(z.re * factor, z.im * factor); });             \
  ASTERISM_FUNCTION(Z, cadd##f, (Z a, Z b), { return cmake##f(a.re + b.re, a.im + b.im); });                           \
  ASTERISM_FUNCTION(Z, csub##f, (Z a, Z b), { return cmake##f(a.re - b.re, a.im - b.im); });                           \
  ASTERISM_FUNCTION(Z, cmul##f, (Z a, Z b),                                                                            \
                    { return cmake##f(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); });                       \
  /* Scaled first, so that the divisor's square neither overflows nor vanishes. */                                     \
  ASTERISM_FUNCTION(Z, cdiv##f, (Z a, Z b), {                                                                          \
    const Real size = max(abs(b.re), abs(b.im));                                                                       \
    const Z unit = cmake##f(b.re / size, b.im / size);                                                                 \
    const Z product = cmul##f(a, cscale##f(cconj##f(unit), 1 / cnorm##f(unit)));                                       \
    return cmake##f(product.re / size, product.im / size);                                                             \
  });                                                                                                                  \
  ASTERISM_FUNCTION(Z, cexp##f, (Z z), { return cpolar##f(exp(z.re), z.im); });                                        \
  ASTERISM_FUNCTION(Z, clog##f, (Z z), { return cmake##f(log(cabs##f(z)), carg##f(z)); });                             \
  ASTERISM_FUNCTION(Z, csqrt##f, (Z z), {                                                                              \
    const Real larger = sqrt(cabs##f(z) / 2 + abs(z.re) / 2);                                                          \
    const Real smaller = larger == 0 ? 0 : abs(z.im) / (2 * larger);                                                   \
    return z.re >= 0 ? cmake##f(larger, copysign(smaller, z.im)) : cmake##f(smaller, copysign(larger, z.im));          \
  });                                                                                                                  \
  inline bool operator==(const Z& a, const Z& b) { return a.re == b.re && a.im == b.im; }                              \
  inline std::ostream& operator<<(std::ostream& stream, const Z& z) {                                                  \
    return stream << '(' << z.re << ',' << z.im << ')';                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)

ASTERISM_DETAIL_COMPLEX(Complex, double, )
ASTERISM_DETAIL_COMPLEX(ComplexF, float, f)

#undef ASTERISM_DETAIL_COMPLEX

} // namespace asterism
