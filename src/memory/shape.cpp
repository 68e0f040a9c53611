#include "src/memory/shape.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <cstdint>
#include <span>

namespace asterism::detail {
namespace {

std::span<const std::size_t> extents_of(const Shape& shape) {
  return std::span(shape.extent).first(static_cast<std::size_t>(shape.rank));
}

} // namespace

std::string to_string(const Shape& shape) {
  std::string text;
  for (const std::size_t extent : extents_of(shape))
    text += (text.empty() ? "" : " x ") + std::to_string(static_cast<std::ptrdiff_t>(extent));
  return text;
}

Strides strides_of(const Shape& shape) {
  Strides strides{};
  std::size_t stride = 1;
  for (auto axis = static_cast<std::size_t>(shape.rank); axis-- > 0;) {
    strides[axis] = static_cast<long>(stride);
    stride *= std::max<std::size_t>(shape.extent[axis], 1);
  }
  return strides;
}

std::size_t checked_size(const Shape& shape, std::size_t element_bytes) {
  const auto extents = extents_of(shape);
  if (std::ranges::max(extents) > PTRDIFF_MAX) throw Error("the shape " + to_string(shape) + " has a negative extent");
  if (std::ranges::min(extents) == 0) return 0;
  std::size_t size = 1;
  for (const std::size_t extent : extents)
    if (__builtin_mul_overflow(size, extent, &size) || size > PTRDIFF_MAX / element_bytes)
      throw Error("the shape " + to_string(shape) + " is too large");
  return size;
}

} // namespace asterism::detail
