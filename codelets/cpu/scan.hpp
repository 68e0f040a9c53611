// The operator must be associative. It sees real operands only, in order. `out` may be the input.
#pragma once

#include <asterism/codelets/cpu/reduce.hpp>

namespace asterism::detail::cpu {

// Scans `count` elements from `first` on top of `base`, and returns their own total. Totals run apart from what they
// are added to, here and below, so that small floats still count beside a large one.
template <bool Exclusive, class T, class Source, class Operator>
T scan_strip(T* to, const Source& source, const Operator& op, const T base, std::size_t first, std::size_t count) {
  static_assert(group == 4);
  const auto scan_one = [&](std::size_t step, const T& before) {
    const T one = source(first + step);
    to[step] = Exclusive ? before : op(before, one);
    return one;
  };
  [[maybe_unused]] const auto scan_group = [&](std::size_t step, const auto before) {
    const T one = source(first + step);
    const T two = op(one, source(first + step + 1));
    const T three = op(two, source(first + step + 2));
    const T four = op(three, source(first + step + 3));
    to[step] = Exclusive ? before : op(before, one);
    to[step + 1] = op(before, Exclusive ? one : two);
    to[step + 2] = op(before, Exclusive ? two : three);
    to[step + 3] = op(before, Exclusive ? three : four);
    return four;
  };
  const auto scan_rest = [&](std::size_t step, T total) {
    for (; step < count; ++step) total = op(total, scan_one(step, op(base, total)));
    return total;
  };
  if constexpr (std::is_arithmetic_v<T>) {
    if (count >= group) {
      T total = scan_group(0, base);
      std::size_t step = group;
      for (; step + group <= count; step += group) total = op(total, scan_group(step, op(base, total)));
      return scan_rest(step, total);
    }
  }
  return scan_rest(1, scan_one(0, base));
}

// `carry` is the fold of all that comes before `first`, or null when nothing does. An exclusive scan always has one.
template <bool Exclusive, class T, class Source, class Operator>
void scan(T* out, const Source& source, const Operator& op, const T* carry, Traffic traffic, std::size_t first,
          std::size_t last) {
  vectorised(source.grid, [&] {
    constexpr std::size_t strip = Writer<Source>::strip;
    const Source local = source;
    Writer writer(out, source, traffic);
    T base = carry ? *carry : local(first);
    std::size_t at = first;
    if (!carry) *writer.room_at(at++, 1).cells = base;
    while (at < last) {
      std::optional<T> block_total;
      for (const std::size_t end = std::min(last, round_up(at + 1, scan_block)); at < end;) {
        const auto room = writer.room_at(at, std::min(end - at, strip - at % strip));
        const T before = block_total ? op(base, *block_total) : base;
        append(block_total, scan_strip<Exclusive>(room.cells, local, op, before, at, room.count), op);
        at += room.count;
      }
      base = op(base, block_total.value());
    }
  });
}

} // namespace asterism::detail::cpu
