#pragma once

#include <asterism/detail/container.hpp>

namespace asterism {

// Row-major.
template <class T>
class Matrix : public detail::Container<T, 2> {
public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t cols, const T& value = T()) : detail::Container<T, 2>({rows, cols}, value) {}

  [[nodiscard]] std::size_t rows() const { return this->extent(0); }
  [[nodiscard]] std::size_t cols() const { return this->extent(1); }
};

} // namespace asterism
