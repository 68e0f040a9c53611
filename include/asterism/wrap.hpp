// Containers over memory that the user owns, without a copy. That memory is current while a view is open, and after the
// container has been destroyed or assigned to, both of which wait for its calls.
#pragma once

#include <asterism/error.hpp>
#include <asterism/matrix.hpp>
#include <asterism/tensor.hpp>
#include <asterism/vector.hpp>

namespace asterism {
namespace detail {

template <class T, std::size_t Rank>
using ContainerOfRank = std::tuple_element_t<Rank - 1, std::tuple<Vector<T>, Matrix<T>, Tensor3<T>, Tensor4<T>>>;

} // namespace detail

// A Vector, Matrix, Tensor3 or Tensor4, by the number of extents. If the memory is const, any write throws.
template <class T, std::integral... Extents>
  requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
[[nodiscard]] auto wrap(T* data, Extents... extents) {
  const detail::Shape shape{sizeof...(Extents), {static_cast<std::size_t>(extents)...}};
  constexpr auto access = std::is_const_v<T> ? detail::HostAccess::Read : detail::HostAccess::Write;
  detail::ContainerOfRank<std::remove_const_t<T>, sizeof...(Extents)> container;
  adopt(container, {detail::wrap_storage(shape, sizeof(T), data, access), shape});
  return container;
}

// A Vector over a std::vector, an array or a span.
template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> && std::ranges::sized_range<Range>
[[nodiscard]] auto wrap(Range&& elements) {
  return wrap(std::ranges::data(elements), std::ranges::size(elements));
}

// The same for a class that has data() and size(), such as an Eigen vector.
template <class Elements>
  requires(!std::ranges::contiguous_range<Elements&> && !detail::Dense<Elements>) && requires(Elements& all) {
    requires std::is_pointer_v<decltype(all.data())>;
    { all.size() } -> std::integral;
  }
[[nodiscard]] auto wrap(Elements& elements) {
  if constexpr (requires { elements.innerStride() + elements.outerStride(); })
    if ((elements.innerSize() > 1 && elements.innerStride() != 1) ||
        (elements.outerSize() > 1 && elements.outerStride() != elements.innerSize()))
      throw Error("wrap: the elements have gaps between them");
  return wrap(elements.data(), elements.size());
}

} // namespace asterism
