// A compiler would contract a product that one call makes and the sum that the next takes of it, and so skip the
// rounding between them. It cannot see that `zero` changes nothing.
#define AST_ROUND(variable, type, word)                                                                                \
  {                                                                                                                    \
    union {                                                                                                            \
      type value;                                                                                                      \
      word words[sizeof(type) / sizeof(word)];                                                                         \
    } bits = {variable};                                                                                               \
    _Pragma("unroll") for (int at = 0; at < sizeof(type) / sizeof(word); ++at) bits.words[at] ^= (word)zero;           \
    variable = bits.value;                                                                                             \
  }
