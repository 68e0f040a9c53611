// The compilers' builtins give on every device what they give on the host. nvcc refuses most, so it does not get this
// file.
#include "support/harness.hpp"

#include <climits>

using std::size_t;

namespace {

ASTERISM_FUNCTION(uint64_t, mixed, (uint64_t hash, uint64_t part), { return hash * 1000003 + part; });

ASTERISM_FUNCTION(uint64_t, of_bits, (int64_t a, int64_t b), {
  const unsigned word = (unsigned)a;
  const uint64_t wide = (uint64_t)b;
  const int counts[] = {__builtin_clz(word | 1),        __builtin_clzll(wide | 1),
                        __builtin_ctz(word | 1U << 31), __builtin_ctzll(wide | 1ULL << 63),
                        __builtin_ffs((int)a),          __builtin_ffsll(b),
                        __builtin_parity(word),         __builtin_parityll(wide),
                        __builtin_popcount(word),       __builtin_popcountll(wide),
                        __builtin_abs((int)(a % 1000)), (int)__builtin_labs(b % 1000)};
  uint64_t hash = mixed(mixed(__builtin_bswap16((uint16_t)a), __builtin_bswap32(word)), __builtin_bswap64(wide));
  for (int at = 0; at < 12; ++at) hash = mixed(hash, (uint64_t)counts[at]);
  return hash;
});

ASTERISM_FUNCTION(uint64_t, of_overflows, (int64_t a, int64_t b), {
  int64_t wide = 0;
  uint64_t natural = 0;
  int narrow = 0;
  uint64_t hash = __builtin_add_overflow(a, b, &wide) ? 1 : 2;
  hash = mixed(hash, (uint64_t)wide);
  hash = mixed(hash, __builtin_sub_overflow(a, b, &wide) ? 1 : 2);
  hash = mixed(hash, (uint64_t)wide);
  hash = mixed(hash, __builtin_mul_overflow(a, b, &wide) ? 1 : 2);
  hash = mixed(hash, (uint64_t)wide);
  hash = mixed(hash, __builtin_add_overflow((uint64_t)a, (uint64_t)b, &natural) ? 1 : 2);
  hash = mixed(hash, natural);
  hash = mixed(hash, __builtin_sub_overflow((uint64_t)a, b, &natural) ? 1 : 2);
  hash = mixed(hash, natural);
  hash = mixed(hash, __builtin_mul_overflow((int)a, (unsigned)b, &narrow) ? 1 : 2);
  return mixed(hash, (uint64_t)narrow);
});

// All of these are exact.
ASTERISM_FUNCTION(uint64_t, of_reals, (int64_t a, int64_t b), {
  const double x = (double)(a % 1000) / 8;
  const float y = (float)(b % 1000) / 8;
  const double wide = __builtin_fma(__builtin_floor(x), 3, __builtin_ceil(x)) + 5 * __builtin_trunc(x) +
                      __builtin_fabs(x) + 7 * __builtin_fmin(x, y) + __builtin_fmax(x, 2) + __builtin_sqrt(x * x) +
                      __builtin_copysign(x, y) + (__builtin_isnan(__builtin_nan("")) ? 1 : 0);
  const float narrow = __builtin_fmaf(__builtin_floorf(y), 3, __builtin_ceilf(y)) + 5 * __builtin_truncf(y) +
                       __builtin_fabsf(y) + 7 * __builtin_fminf(y, 1) + __builtin_fmaxf(y, 2) +
                       __builtin_floorf(__builtin_sqrtf(y * y + 0.001F));
  if (__builtin_expect(__builtin_isinf(x) != 0 || __builtin_isfinite(y) == 0, 0) != 0) __builtin_unreachable();
  return mixed((uint64_t)(int64_t)(8 * wide), (uint64_t)(int64_t)(8 * __builtin_copysignf(narrow, y)));
});

void check_like_host(const auto& function) {
  const std::vector<int64_t> values{
      0, 1, -1, 2, -77, 300, INT_MAX, INT_MIN, UINT_MAX, 1L << 32, 3L << 61, 0x0123456789ABCDEF, LONG_MAX, LONG_MIN};
  const size_t count = values.size();
  const auto a = tabulate(count * count, [&](size_t at) { return values[at / count]; });
  const auto b = tabulate(count * count, [&](size_t at) { return values[at % count]; });
  const auto expected = tabulate(a.size(), [&](size_t at) { return function(a[at], b[at]); });
  for (const ast::Device kind : devices_under_test()) {
    ast::Vector<uint64_t> out(a.size());
    ast::Map(function).on(kind)(out, filled(ast::Vector<int64_t>(a.size()), a),
                                filled(ast::Vector<int64_t>(b.size()), b));
    check_elements(out, expected);
  }
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(builtins, UsesEveryDevice)

BOOST_AUTO_TEST_CASE(bits) { check_like_host(of_bits); }
BOOST_AUTO_TEST_CASE(overflows) { check_like_host(of_overflows); }
BOOST_AUTO_TEST_CASE(reals) { check_like_host(of_reals); }

BOOST_AUTO_TEST_SUITE_END()
