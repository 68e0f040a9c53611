#include "src/record/reach.hpp"

#include "src/memory/shape.hpp"

#include <algorithm>
#include <numeric>

namespace asterism::detail {
namespace {

bool is_a_block(const Argument& argument) { return argument.strides[0] != 0; }

bool have_an_index_in_common(const Progression& a, const Progression& b) {
  std::size_t index = a.first + round_up(b.first - std::min(a.first, b.first), a.step);
  // The remainders recur after so many.
  for (std::size_t left = b.step / std::gcd(a.step, b.step); left > 0 && index <= std::min(a.last(), b.last());
       --left, index += a.step)
    if ((index - b.first) % b.step == 0) return true;
  return false;
}

} // namespace

Progression indices_along(const Argument& argument, std::size_t axis) {
  const auto stride = static_cast<std::size_t>(strides_of(argument.container)[axis]);
  return {argument.first / stride % argument.container.extent[axis], argument.shape.extent[axis],
          is_a_block(argument) ? static_cast<std::size_t>(argument.strides[axis]) / stride : 1};
}

Progression reach_along(const Argument& argument, std::size_t axis) {
  const Progression own = indices_along(argument, axis);
  if (argument.layout.edge[axis] != ast_surrounding) return own;
  const auto radius = static_cast<std::size_t>(argument.layout.radius[axis]);
  return {own.first - radius * own.step, own.count + 2 * radius, own.step};
}

std::pair<std::size_t, std::size_t> span_of(const Argument& argument) {
  if (is_a_block(argument) || argument.layout.edge[0] == ast_surrounding) {
    std::pair<std::size_t, std::size_t> span;
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(argument.shape.rank); ++axis) {
      const Progression reach = reach_along(argument, axis);
      const std::size_t extent = argument.container.extent[axis];
      span = {span.first * extent + reach.first, span.second * extent + reach.last()};
    }
    return {span.first, span.second + 1};
  }
  const std::size_t reach = (argument.shape.size() - 1) * static_cast<std::size_t>(std::abs(argument.step));
  const std::size_t lowest = argument.step > 0 ? argument.first : argument.first - reach;
  return {lowest, lowest + reach + 1};
}

bool are_apart(const Argument& a, const Argument& b) {
  const auto [a_first, a_last] = span_of(a);
  const auto [b_first, b_last] = span_of(b);
  if (a_last <= b_first || b_last <= a_first) return true;
  if (is_a_block(a) && is_a_block(b) && a.container == b.container) {
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(a.shape.rank); ++axis)
      if (!have_an_index_in_common(reach_along(a, axis), reach_along(b, axis))) return true;
    return false;
  }
  const auto step = static_cast<std::size_t>(std::abs(a.step));
  return std::abs(a.step) == std::abs(b.step) && a_first % step != b_first % step;
}

} // namespace asterism::detail
