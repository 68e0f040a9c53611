// Gives the math functions their C++ meaning. OpenCL's own take no integers and no mixed types, and its abs is
// unsigned.

// An argument as a function of reals takes it: integers become doubles.
#define AST_REAL_FROM(type, real)                                                                                      \
  AST_OVERLOAD real ast_real(type x) { return (real)x; }
// As isnan and its kin take it, which need no doubles for an integer.
#define AST_TESTED_AS(type, real)                                                                                      \
  AST_OVERLOAD real ast_tested(type x) { return (real)x; }
// A NaN loses in min and max, but std::min and std::max keep their first operand.
#define AST_ORDERED(type)                                                                                              \
  AST_OVERLOAD type ast_std_min(type a, type b) { return b < a ? b : a; }                                              \
  AST_OVERLOAD type ast_std_max(type a, type b) { return a < b ? b : a; }                                              \
  AST_OVERLOAD type ast_min(type a, type b) { return b < a || a != a ? b : a; }                                        \
  AST_OVERLOAD type ast_max(type a, type b) { return a < b || a != a ? b : a; }
#define AST_INTEGER(type)                                                                                              \
  AST_DOUBLE_FROM(type) AST_TESTED_AS(type, float) AST_ORDERED(type) AST_OVERLOAD type ast_abs(type x) {               \
    return x < 0 ? -x : x;                                                                                             \
  }
#define AST_FLOATING(type)                                                                                             \
  AST_REAL_FROM(type, type) AST_TESTED_AS(type, type) AST_ORDERED(type) AST_OVERLOAD type ast_abs(type x) {            \
    return fabs(x);                                                                                                    \
  }

AST_FLOATING(float)
#ifdef cl_khr_fp64
AST_FLOATING(double)
#define AST_DOUBLE_FROM(type) AST_REAL_FROM(type, double)
#else
#define AST_DOUBLE_FROM(type)                                                                                          \
  float ast_real(type x) __attribute__((overloadable, unavailable("the device has no doubles")));
#endif
AST_INTEGER(int)
AST_INTEGER(uint)
AST_INTEGER(long)
AST_INTEGER(ulong)

// `a` in the common type of both. `b` is not evaluated.
#define AST_LIKE(a, b) (1 ? (a) : (b))
#define AST_TWO(a, b) AST_LIKE(a, b), AST_LIKE(b, a)
#define AST_TWO_REALS(a, b) AST_TWO(ast_real(a), ast_real(b))
#define AST_REAL_AMONG(a, b, c) AST_LIKE(ast_real(a), ast_real(b) + ast_real(c))

#define u_abs(x) ast_abs(x)
#define u_labs(x) ast_abs((long)(x))
#define u_llabs(x) ast_abs((long)(x))
#define u_min(a, b) ast_min(AST_TWO(a, b))
#define u_max(a, b) ast_max(AST_TWO(a, b))
#define u_fma(a, b, c) fma(AST_REAL_AMONG(a, b, c), AST_REAL_AMONG(b, a, c), AST_REAL_AMONG(c, a, b))
#define u_fmaf(a, b, c) fma((float)(a), (float)(b), (float)(c))
#define u_ldexp(x, n) ldexp(ast_real(x), (int)(n))
#define u_ldexpf(x, n) ldexp((float)(x), (int)(n))
#define u_lrint(x) ((long)rint(ast_real(x)))
#define u_lrintf(x) ((long)rint((float)(x)))
#define u_llrint(x) ((long)rint(ast_real(x)))
#define u_llrintf(x) ((long)rint((float)(x)))
#define u_lround(x) ((long)round(ast_real(x)))
#define u_lroundf(x) ((long)round((float)(x)))
#define u_llround(x) ((long)round(ast_real(x)))
#define u_llroundf(x) ((long)round((float)(x)))
#define u_isfinite(x) (isfinite(ast_tested(x)) != 0)
#define u_isinf(x) (isinf(ast_tested(x)) != 0)
#define u_isnan(x) (isnan(ast_tested(x)) != 0)
#define u_signbit(x) (signbit(ast_tested(x)) != 0)

#define u_acos(x) acos(ast_real(x))
#define u_acosf(x) acos((float)(x))
#define u_acosh(x) acosh(ast_real(x))
#define u_acoshf(x) acosh((float)(x))
#define u_asin(x) asin(ast_real(x))
#define u_asinf(x) asin((float)(x))
#define u_asinh(x) asinh(ast_real(x))
#define u_asinhf(x) asinh((float)(x))
#define u_atan(x) atan(ast_real(x))
#define u_atanf(x) atan((float)(x))
#define u_atanh(x) atanh(ast_real(x))
#define u_atanhf(x) atanh((float)(x))
#define u_cbrt(x) cbrt(ast_real(x))
#define u_cbrtf(x) cbrt((float)(x))
#define u_ceil(x) ceil(ast_real(x))
#define u_ceilf(x) ceil((float)(x))
#define u_cos(x) cos(ast_real(x))
#define u_cosf(x) cos((float)(x))
#define u_cosh(x) cosh(ast_real(x))
#define u_coshf(x) cosh((float)(x))
#define u_erf(x) erf(ast_real(x))
#define u_erff(x) erf((float)(x))
#define u_erfc(x) erfc(ast_real(x))
#define u_erfcf(x) erfc((float)(x))
#define u_exp(x) exp(ast_real(x))
#define u_expf(x) exp((float)(x))
#define u_exp2(x) exp2(ast_real(x))
#define u_exp2f(x) exp2((float)(x))
#define u_expm1(x) expm1(ast_real(x))
#define u_expm1f(x) expm1((float)(x))
#define u_fabs(x) fabs(ast_real(x))
#define u_fabsf(x) fabs((float)(x))
#define u_floor(x) floor(ast_real(x))
#define u_floorf(x) floor((float)(x))
#define u_lgamma(x) lgamma(ast_real(x))
#define u_lgammaf(x) lgamma((float)(x))
#define u_log(x) log(ast_real(x))
#define u_logf(x) log((float)(x))
#define u_log10(x) log10(ast_real(x))
#define u_log10f(x) log10((float)(x))
#define u_log1p(x) log1p(ast_real(x))
#define u_log1pf(x) log1p((float)(x))
#define u_log2(x) log2(ast_real(x))
#define u_log2f(x) log2((float)(x))
#define u_rint(x) rint(ast_real(x))
#define u_rintf(x) rint((float)(x))
#define u_round(x) round(ast_real(x))
#define u_roundf(x) round((float)(x))
#define u_rsqrt(x) rsqrt(ast_real(x))
#define u_rsqrtf(x) rsqrt((float)(x))
#define u_sin(x) sin(ast_real(x))
#define u_sinf(x) sin((float)(x))
#define u_sinh(x) sinh(ast_real(x))
#define u_sinhf(x) sinh((float)(x))
#define u_sqrt(x) sqrt(ast_real(x))
#define u_sqrtf(x) sqrt((float)(x))
#define u_tan(x) tan(ast_real(x))
#define u_tanf(x) tan((float)(x))
#define u_tanh(x) tanh(ast_real(x))
#define u_tanhf(x) tanh((float)(x))
#define u_tgamma(x) tgamma(ast_real(x))
#define u_tgammaf(x) tgamma((float)(x))
#define u_trunc(x) trunc(ast_real(x))
#define u_truncf(x) trunc((float)(x))

#define u_atan2(a, b) atan2(AST_TWO_REALS(a, b))
#define u_atan2f(a, b) atan2((float)(a), (float)(b))
#define u_copysign(a, b) copysign(AST_TWO_REALS(a, b))
#define u_copysignf(a, b) copysign((float)(a), (float)(b))
#define u_fdim(a, b) fdim(AST_TWO_REALS(a, b))
#define u_fdimf(a, b) fdim((float)(a), (float)(b))
#define u_fmax(a, b) fmax(AST_TWO_REALS(a, b))
#define u_fmaxf(a, b) fmax((float)(a), (float)(b))
#define u_fmin(a, b) fmin(AST_TWO_REALS(a, b))
#define u_fminf(a, b) fmin((float)(a), (float)(b))
#define u_fmod(a, b) fmod(AST_TWO_REALS(a, b))
#define u_fmodf(a, b) fmod((float)(a), (float)(b))
#define u_hypot(a, b) hypot(AST_TWO_REALS(a, b))
#define u_hypotf(a, b) hypot((float)(a), (float)(b))
#define u_nextafter(a, b) nextafter(AST_TWO_REALS(a, b))
#define u_nextafterf(a, b) nextafter((float)(a), (float)(b))
#define u_pow(a, b) pow(AST_TWO_REALS(a, b))
#define u_powf(a, b) pow((float)(a), (float)(b))
#define u_remainder(a, b) remainder(AST_TWO_REALS(a, b))
#define u_remainderf(a, b) remainder((float)(a), (float)(b))
