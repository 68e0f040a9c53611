// Which of its container's elements an argument can reach. The call must have been checked.
#pragma once

#include <asterism/detail/call.hpp>

namespace asterism::detail {

// Indices along one axis of the container.
struct Progression {
  std::size_t first, count, step;

  [[nodiscard]] std::size_t last() const { return first + (count - 1) * step; }
};

// Those of a container, a slice or a block that is not empty, without what surrounds it.
Progression indices_along(const Argument& argument, std::size_t axis);

// The same with what Edge::Surrounding adds.
Progression reach_along(const Argument& argument, std::size_t axis);

// From its lowest element to past its highest. It must not be empty.
std::pair<std::size_t, std::size_t> span_of(const Argument& argument);

// Of two in one container. It may miss that a strided argument falls between the elements of another.
bool are_apart(const Argument& a, const Argument& b);

} // namespace asterism::detail
