// The types of arguments' elements, and small functions on any of them.
#pragma once

#include <asterism/detail/generic.hpp>
#include <asterism/detail/output_binding.hpp>

namespace asterism::detail {

template <class In>
using ValueOf = std::remove_cvref_t<ParameterOf<BindingFor<In>>>;

template <class Out>
using ElementOf = typename OutputFor<Out>::Element;

ASTERISM_DETAIL_GENERIC((class T), T, element_at, (size_t index, Vec<T> vector), { return vector(index); });

// A container's elements in another shape, or as another type of the same size.
template <class T, int Rank = 1, class X>
auto viewed_as(X& container, const Shape& shape = {}) {
  Selection selection = selection_of(container).flattened();
  if (Rank > 1) selection.part.value().shape = shape;
  return Slice<T, Rank, is_writable<X>>(selection);
}

} // namespace asterism::detail
