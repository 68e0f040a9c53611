// The operator must be associative. It sees real operands only, in order. `out` may be the input.
#pragma once

#include <asterism/codelets/cpu/reduce.hpp>

namespace asterism::detail::cpu {

// Scans [first, last) on top of `base` and returns the range's own total. The total runs apart from `base`, so that
// small floats still count beside a large one.
template <bool Exclusive, class T, class Source, class Operator>
T scan_one_block(T* out, const Source& source, const Operator& op, const T base, std::size_t first, std::size_t last) {
  static_assert(group == 4);
  T total = source(first);
  out[first] = Exclusive ? base : op(base, total);
  std::size_t at = first + 1;
  if constexpr (std::is_arithmetic_v<T>) {
    for (; at + group <= last; at += group) {
      const T before = op(base, total);
      const T one = source(at);
      const T two = op(one, source(at + 1));
      const T three = op(two, source(at + 2));
      const T four = op(three, source(at + 3));
      out[at] = Exclusive ? before : op(before, one);
      out[at + 1] = op(before, Exclusive ? one : two);
      out[at + 2] = op(before, Exclusive ? two : three);
      out[at + 3] = op(before, Exclusive ? three : four);
      total = op(total, four);
    }
  }
  for (; at < last; ++at) {
    const T next = op(total, source(at));
    out[at] = op(base, Exclusive ? total : next);
    total = next;
  }
  return total;
}

// `carry` is the fold of all that comes before `first`, or null when nothing does. An exclusive scan always has one.
template <bool Exclusive, class T, class Source, class Operator>
void scan(T* out, const Source& source, const Operator& op, const T* carry, std::size_t first, std::size_t last) {
  vectorised([&] {
    const Source local = source;
    T base = carry ? *carry : local(first);
    std::size_t at = first;
    if (!carry) out[at++] = base;
    for (; at < last; at += scan_block)
      base = op(base, scan_one_block<Exclusive>(out, local, op, base, at, std::min(last, at + scan_block)));
  });
}

} // namespace asterism::detail::cpu
