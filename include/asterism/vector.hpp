#pragma once

#include <asterism/detail/container.hpp>

#include <initializer_list>
#include <iterator>

namespace asterism {

template <class T>
class Vector : public detail::Container<T, 1> {
public:
  Vector() = default;
  explicit Vector(std::size_t size, const T& value = T()) : detail::Container<T, 1>({size}, value) {}
  Vector(std::initializer_list<T> values) : Vector(values.size()) { copy_in(values); }

  template <std::ranges::sized_range Range>
    requires std::convertible_to<std::ranges::range_reference_t<Range>, T>
  explicit Vector(Range&& values) : Vector(static_cast<std::size_t>(std::ranges::size(values))) {
    copy_in(std::forward<Range>(values));
  }

private:
  template <class Range>
  void copy_in(Range&& values) {
    const auto host = this->write();
    T* to = host.data();
    for (auto&& value : std::forward<Range>(values)) *to++ = static_cast<T>(value);
  }
};

template <std::ranges::sized_range Range>
Vector(Range&&) -> Vector<std::ranges::range_value_t<Range>>;

} // namespace asterism
