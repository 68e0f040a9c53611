// The types of arguments' elements, and small functions on any of them.
#pragma once

#include <asterism/detail/output_binding.hpp>

namespace asterism::detail {

template <class In>
using ValueOf = std::remove_cvref_t<ParameterOf<BindingFor<In>>>;

template <class Out>
using ElementOf = typename OutputFor<Out>::Element;

struct Gathered {
  static constexpr const char* asterism_formula = "$1.u_data[$0]";
  template <class T>
  ASTERISM_HOST_DEVICE T operator()(std::size_t index, const Vec<T>& vector) const {
    return vector(index);
  }
};

struct Counted {
  static constexpr const char* asterism_formula = "$0 != 0 ? 1 : 0";
  template <class T>
  ASTERISM_HOST_DEVICE std::size_t operator()(const T& holds) const {
    return static_cast<bool>(holds) ? 1 : 0;
  }
};

// A container's elements in another shape, or as another type of the same size.
template <class T, int Rank = 1, class X>
auto viewed_as(X& container, const Shape& shape = {}) {
  Selection selection = selection_of(container).flattened();
  if (Rank > 1) selection.part.value().shape = shape;
  return Slice<T, Rank, is_writable<X>>(selection);
}

} // namespace asterism::detail
