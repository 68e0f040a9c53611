// Containers over memory that the user owns, without a copy. That memory is current while a view is open, and after the
// container has been destroyed or assigned to, both of which wait for its calls.
#pragma once

#include <asterism/matrix.hpp>
#include <asterism/tensor.hpp>
#include <asterism/vector.hpp>

namespace asterism {
namespace detail {

template <class T, std::size_t Rank>
using ContainerOfRank = std::tuple_element_t<Rank - 1, std::tuple<Vector<T>, Matrix<T>, Tensor3<T>, Tensor4<T>>>;

} // namespace detail

// A Vector, Matrix, Tensor3 or Tensor4, by the number of extents.
template <class T, std::integral... Extents>
  requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
[[nodiscard]] auto wrap(T* data, Extents... extents) {
  static_assert(!std::is_const_v<T>, "wrapped memory must be writable; make the container const instead");
  const detail::Shape shape{sizeof...(Extents), {static_cast<std::size_t>(extents)...}};
  detail::ContainerOfRank<T, sizeof...(Extents)> container;
  adopt(container, {detail::wrap_storage(shape, sizeof(T), data), shape});
  return container;
}

// A Vector over a std::vector, an array or a span.
template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> && std::ranges::sized_range<Range>
[[nodiscard]] auto wrap(Range&& elements) {
  return wrap(std::ranges::data(elements), std::ranges::size(elements));
}

} // namespace asterism
