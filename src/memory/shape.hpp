#pragma once

#include <asterism/detail/selection.hpp>

#include <string>

namespace asterism::detail {

// Like "3 x 4".
std::string to_string(const Shape& shape);

// The number of elements. Throws if an extent was negative, or if their bytes cannot be counted.
std::size_t checked_size(const Shape& shape, std::size_t element_bytes);

// Of a container in row-major order. An extent of 0 counts as 1.
Strides strides_of(const Shape& shape);

} // namespace asterism::detail
