// Takes a struct, pair or tuple apart.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <cstddef>

namespace asterism::detail {

inline constexpr std::size_t most_outputs = 32;

// C++20 has no structured binding of any length.
#define ASTERISM_DETAIL_IF_SO_MANY(count, ...)                                                                         \
  if constexpr (Count == (count)) {                                                                                    \
    const auto& [__VA_ARGS__] = whole;                                                                                 \
    use(__VA_ARGS__);                                                                                                  \
  }

// Calls `use` with its members.
ASTERISM_ANY_CALLEE
template <std::size_t Count, class Whole, class Use>
ASTERISM_HOST_DEVICE void with_members(const Whole& whole, const Use& use) {
  ASTERISM_DETAIL_IF_SO_MANY(1, a)
  ASTERISM_DETAIL_IF_SO_MANY(2, a, b)
  ASTERISM_DETAIL_IF_SO_MANY(3, a, b, c)
  ASTERISM_DETAIL_IF_SO_MANY(4, a, b, c, d)
  ASTERISM_DETAIL_IF_SO_MANY(5, a, b, c, d, e)
  ASTERISM_DETAIL_IF_SO_MANY(6, a, b, c, d, e, f)
  ASTERISM_DETAIL_IF_SO_MANY(7, a, b, c, d, e, f, g)
  ASTERISM_DETAIL_IF_SO_MANY(8, a, b, c, d, e, f, g, h)
  ASTERISM_DETAIL_IF_SO_MANY(9, a, b, c, d, e, f, g, h, i)
  ASTERISM_DETAIL_IF_SO_MANY(10, a, b, c, d, e, f, g, h, i, j)
  ASTERISM_DETAIL_IF_SO_MANY(11, a, b, c, d, e, f, g, h, i, j, k)
  ASTERISM_DETAIL_IF_SO_MANY(12, a, b, c, d, e, f, g, h, i, j, k, l)
  ASTERISM_DETAIL_IF_SO_MANY(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  ASTERISM_DETAIL_IF_SO_MANY(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  ASTERISM_DETAIL_IF_SO_MANY(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  ASTERISM_DETAIL_IF_SO_MANY(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  ASTERISM_DETAIL_IF_SO_MANY(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  ASTERISM_DETAIL_IF_SO_MANY(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  ASTERISM_DETAIL_IF_SO_MANY(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  ASTERISM_DETAIL_IF_SO_MANY(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  ASTERISM_DETAIL_IF_SO_MANY(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  ASTERISM_DETAIL_IF_SO_MANY(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  ASTERISM_DETAIL_IF_SO_MANY(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  ASTERISM_DETAIL_IF_SO_MANY(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
  ASTERISM_DETAIL_IF_SO_MANY(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
  ASTERISM_DETAIL_IF_SO_MANY(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
  ASTERISM_DETAIL_IF_SO_MANY(27, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A)
  ASTERISM_DETAIL_IF_SO_MANY(28, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B)
  ASTERISM_DETAIL_IF_SO_MANY(29, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C)
  ASTERISM_DETAIL_IF_SO_MANY(30, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C,
                             D)
  ASTERISM_DETAIL_IF_SO_MANY(31, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C,
                             D, E)
  ASTERISM_DETAIL_IF_SO_MANY(32, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C,
                             D, E, F)
}

#undef ASTERISM_DETAIL_IF_SO_MANY

} // namespace asterism::detail
