#pragma once

#include <asterism/codelets/common/grid.hpp>

#include <array>
#include <cstddef>

namespace asterism::detail {

struct Shape {
  int rank = 1;
  std::array<std::size_t, max_rank> extent{};

  [[nodiscard]] std::size_t size() const {
    std::size_t product = 1;
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(rank); ++axis) product *= extent[axis];
    return product;
  }

  bool operator==(const Shape&) const = default;
};

} // namespace asterism::detail
