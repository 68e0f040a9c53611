// The host compilers' builtins that a portable function may use, as far as NVRTC lacks them. It follows opencl_words.h.

// What INFINITY and its kin expand to. These must be constant expressions.
#define __builtin_inff() __builtin_bit_cast(float, 0x7F800000U)
#define __builtin_nanf(payload) __builtin_bit_cast(float, 0x7FC00000U)
#define __builtin_inf() ((double)__builtin_inff())
#define __builtin_huge_valf __builtin_inff
#define __builtin_huge_val __builtin_inf
#define __builtin_nan(payload) ((double)__builtin_nanf(payload))

#define __builtin_fabs(x) fabs((double)(x))
#define __builtin_fabsf(x) fabs((float)(x))
#define __builtin_sqrt(x) sqrt((double)(x))
#define __builtin_sqrtf(x) sqrt((float)(x))
#define __builtin_floor(x) floor((double)(x))
#define __builtin_floorf(x) floor((float)(x))
#define __builtin_ceil(x) ceil((double)(x))
#define __builtin_ceilf(x) ceil((float)(x))
#define __builtin_trunc(x) trunc((double)(x))
#define __builtin_truncf(x) trunc((float)(x))
#define __builtin_fmin(a, b) fmin((double)(a), (double)(b))
#define __builtin_fminf(a, b) fmin((float)(a), (float)(b))
#define __builtin_fmax(a, b) fmax((double)(a), (double)(b))
#define __builtin_fmaxf(a, b) fmax((float)(a), (float)(b))
#define __builtin_fma(a, b, c) fma((double)(a), (double)(b), (double)(c))
#define __builtin_fmaf(a, b, c) fma((float)(a), (float)(b), (float)(c))

template <class T>
AST_INLINE T ast_absolute(T number) {
  return number < 0 ? -number : number;
}

template <class Word>
AST_INLINE int ast_trailing_zeros(Word word) {
  return popcount((Word)(~word & (word - 1)));
}

template <class Word>
AST_INLINE int ast_first_set(Word word) {
  return word == 0 ? 0 : ast_trailing_zeros(word) + 1;
}

template <class Word>
AST_INLINE Word ast_bytes_reversed(Word word) {
  Word reversed = 0;
#pragma unroll
  for (uint at = 0; at < sizeof(Word); ++at) reversed = reversed << 8 | (word >> 8 * at & 255);
  return reversed;
}

#define __builtin_abs ast_absolute<int>
#define __builtin_labs ast_absolute<long>
#define __builtin_clz(word) __clz((uint)(word))
#define __builtin_clzl(word) __clzll((ulong)(word))
#define __builtin_ctz ast_trailing_zeros<uint>
#define __builtin_ctzl ast_trailing_zeros<ulong>
#define __builtin_ffs ast_first_set<uint>
#define __builtin_ffsl ast_first_set<ulong>
#define __builtin_popcount(word) __popc((uint)(word))
#define __builtin_popcountl(word) __popcll((ulong)(word))
#define __builtin_parity(word) (__builtin_popcount(word) & 1)
#define __builtin_parityl(word) (__builtin_popcountl(word) & 1)
#define __builtin_bswap16 ast_bytes_reversed<ushort>
#define __builtin_bswap32 ast_bytes_reversed<uint>
#define __builtin_bswap64 ast_bytes_reversed<ulong>

// An integer of any type, signed or not.
struct ast_exact {
  bool is_negative;
  ulong magnitude;
};

template <class T>
AST_INLINE ast_exact ast_exact_of(T number) {
  return {number < 0, number < 0 ? 0UL - (ulong)number : (ulong)number};
}

// Stores its lowest bits, and returns whether that changes it.
template <class Result>
AST_INLINE bool ast_store_wrapped(ast_exact exact, Result* result) {
  *result = (Result)(exact.is_negative ? 0UL - exact.magnitude : exact.magnitude);
  const ast_exact stored = ast_exact_of(*result);
  return stored.magnitude != exact.magnitude || (stored.magnitude != 0 && stored.is_negative != exact.is_negative);
}

template <class Result>
AST_INLINE bool ast_store_sum(ast_exact a, ast_exact b, bool subtracts, Result* result) {
  const ulong sum = a.magnitude + b.magnitude;
  if ((a.is_negative != b.is_negative) == subtracts)
    return ast_store_wrapped({a.is_negative, sum}, result) || sum < a.magnitude;
  if (a.magnitude >= b.magnitude) return ast_store_wrapped({a.is_negative, a.magnitude - b.magnitude}, result);
  return ast_store_wrapped({!a.is_negative, b.magnitude - a.magnitude}, result);
}

template <class Result>
AST_INLINE bool ast_store_product(ast_exact a, ast_exact b, Result* result) {
  return ast_store_wrapped({a.is_negative != b.is_negative, a.magnitude * b.magnitude}, result) ||
         __umul64hi(a.magnitude, b.magnitude) != 0;
}

#define __builtin_add_overflow(a, b, result) ast_store_sum(ast_exact_of(a), ast_exact_of(b), false, result)
#define __builtin_sub_overflow(a, b, result) ast_store_sum(ast_exact_of(a), ast_exact_of(b), true, result)
#define __builtin_mul_overflow(a, b, result) ast_store_product(ast_exact_of(a), ast_exact_of(b), result)
