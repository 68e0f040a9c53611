// Row-major: the last index is the fastest.
#pragma once

#include <asterism/detail/container.hpp>

namespace asterism {

template <class T>
class Tensor3 : public detail::Container<T, 3> {
public:
  Tensor3() = default;
  Tensor3(std::size_t i, std::size_t j, std::size_t k, const T& value = T())
      : detail::Container<T, 3>({i, j, k}, value) {}
};

template <class T>
class Tensor4 : public detail::Container<T, 4> {
public:
  Tensor4() = default;
  Tensor4(std::size_t i, std::size_t j, std::size_t k, std::size_t l, const T& value = T())
      : detail::Container<T, 4>({i, j, k, l}, value) {}
};

} // namespace asterism
