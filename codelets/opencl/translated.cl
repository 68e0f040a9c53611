// What the text of a translated function needs. That text defines @(state, p0, p1, ...). Where it is used, each @
// becomes a name of its own, and the generated part of the program defines:
//   @_result, @_state, @_type0, ...   the types of its result, of its object's bytes, and of each parameter
//   @_element0, @_read0, ...          for a region, the type of its elements and the function that reads one
//   @_key0, @_value0, @_emit0         for an emitter, what it takes and how

// Any memory may be read as any of these.
typedef uchar __attribute__((may_alias)) ast_any_uchar;
typedef ushort __attribute__((may_alias)) ast_any_ushort;
typedef uint __attribute__((may_alias)) ast_any_uint;
typedef ulong __attribute__((may_alias)) ast_any_ulong;
typedef float __attribute__((may_alias)) ast_any_float;

#define AST_ONES(x, bits) (bits > 32 ? (uint)popcount((ulong)(x)) : (uint)popcount((uint)(x)))
#define AST_LEADING_ZEROS(x, bits)                                                                                     \
  (bits > 32 ? (uint)clz((ulong)(x)) - (64 - bits) : (uint)clz((uint)(x)) - (32 - bits))

// With its groups of so many bits in the opposite order.
AST_INLINE ulong ast_reversed(ulong word, int group) {
  ulong reversed = 0;
#pragma unroll
  for (int at = 0; at < 64; at += group) reversed = reversed << group | (word >> at & ((1UL << group) - 1));
  return reversed;
}

// These three are for signed integers of so many bits. The first two stop at the ends of their range.
AST_INLINE long ast_add_within(long a, long b, int bits) {
  const long most = (long)(~0UL >> (65 - bits));
  return b > 0 && a > most - b ? most : b < 0 && a < -most - 1 - b ? -most - 1 : a + b;
}

AST_INLINE long ast_subtract_within(long a, long b, int bits) {
  const long most = (long)(~0UL >> (65 - bits));
  return b < 0 && a > most + b ? most : b > 0 && a < -most - 1 + b ? -most - 1 : a - b;
}

AST_INLINE bool ast_product_overflows(long a, long b, int bits) {
  const ulong most = (~0UL >> (65 - bits)) + ((a < 0) != (b < 0));
  return b != 0 && (a < 0 ? 0UL - a : (ulong)a) > most / (b < 0 ? 0UL - b : (ulong)b);
}

// ast_class_of gives the bit that LLVM's is.fpclass has for the number.
#define AST_PARTS_OF(real, word, fraction_bits)                                                                        \
  AST_OVERLOAD uint ast_class_of(real x) {                                                                             \
    const word size = as_##word(x) << 1 >> 1, infinity = ~(word)0 >> (fraction_bits + 1) << fraction_bits;             \
    if (size > infinity) return (size >> (fraction_bits - 1) & 1) + 1;                                                 \
    const int from_zero = size == 0 ? 0 : size >> fraction_bits == 0 ? 1 : size < infinity ? 2 : 3;                    \
    return size == as_##word(x) ? 64 << from_zero : 32 >> from_zero;                                                   \
  }                                                                                                                    \
  AST_OVERLOAD real ast_fraction_of(real x) {                                                                          \
    int exponent;                                                                                                      \
    return frexp(x, &exponent);                                                                                        \
  }                                                                                                                    \
  AST_OVERLOAD int ast_exponent_of(real x) {                                                                           \
    int exponent;                                                                                                      \
    frexp(x, &exponent);                                                                                               \
    return exponent;                                                                                                   \
  }

AST_PARTS_OF(float, uint, 23)
#ifdef cl_khr_fp64
typedef double __attribute__((may_alias)) ast_any_double;
AST_PARTS_OF(double, ulong, 52)
#endif
