// A rectangular part of a container. It refers to the container, like a reference, and serves as an element-wise
// argument, an output, or the input of a stencil.
#pragma once

#include <asterism/detail/container.hpp>
#include <asterism/detail/qualified.hpp>

#include <concepts>

namespace asterism {
namespace detail {

// Takes a braced list of any integers, which an array of size_t would refuse to narrow.
template <int Rank>
struct NumberForEachAxis {
  template <std::integral... Numbers>
  explicit(false) NumberForEachAxis(Numbers... given) : numbers{Rank, {static_cast<std::size_t>(given)...}} {
    static_assert(sizeof...(Numbers) == Rank, "each list of block() has one number for each axis");
  }
  template <std::integral Number>
  explicit(false) NumberForEachAxis(const std::array<Number, Rank>& given) : numbers{Rank} {
    for (std::size_t axis = 0; axis < given.size(); ++axis)
      numbers.extent[axis] = static_cast<std::size_t>(given[axis]);
  }

  Shape numbers;
};

// nvcc would try to deduce the rank from a std::array, and fail.
template <class X>
using NumbersFor = std::type_identity_t<NumberForEachAxis<X::rank>>;

// Unless it is `Stepped`, kernels know that the elements of a line are neighbours.
template <class T, int Rank, bool Writable, bool Stepped>
class Block {
public:
  using value_type = T;
  static constexpr int rank = Rank;
  static constexpr bool is_block = true;
  static constexpr bool is_stepped = Stepped;
  static constexpr bool refers_to_writable = Writable;

  explicit Block(const Selection& selection) : selection_(selection) {}
  Block(const Block&) = default;
  ~Block() = default;
  // It would copy no element, so a temporary refuses it: use ast::copy().
  Block& operator=(const Block&) & = default;

  [[nodiscard]] std::size_t size() const { return selection_.shape().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return selection_.shape().extent.at(axis); }

  [[nodiscard]] std::vector<T> to_vector() const {
    const std::shared_ptr<void> all = open_on_host(selection_.storage(), HostAccess::Read);
    const Selection::Part& part = selection_.part.value();
    std::vector<T> elements;
    elements.reserve(size());
    for (std::size_t flat = 0; flat < size(); ++flat) {
      std::size_t at = part.first;
      for (std::size_t axis = Rank, rest = flat; axis-- > 0; rest /= extent(axis))
        at += rest % extent(axis) * static_cast<std::size_t>(part.strides[axis]);
      elements.push_back(static_cast<const T*>(all.get())[at]);
    }
    return elements;
  }

  friend Selection selection_of(const Block& block) { return block.selection_; }

private:
  Selection selection_;
};

template <class X>
inline constexpr bool is_stepped = requires { requires X::is_stepped; };

} // namespace detail

namespace qualified {

// Along each axis, `counts` indices from `first` on.
template <class X, class Plain = std::remove_reference_t<X>>
  requires detail::DenseOrBlock<Plain>
[[nodiscard]] auto block(X&& container, const detail::NumbersFor<Plain>& first,
                         const detail::NumbersFor<Plain>& counts) {
  return detail::Block<typename Plain::value_type, Plain::rank, detail::is_writable<Plain>, detail::is_stepped<Plain>>(
      selection_of(container).block(first.numbers, counts.numbers, {Plain::rank, {1, 1, 1, 1}}));
}

// The same with indices that are `steps` apart.
template <class X, class Plain = std::remove_reference_t<X>>
  requires detail::DenseOrBlock<Plain>
[[nodiscard]] auto block(X&& container, const detail::NumbersFor<Plain>& first, const detail::NumbersFor<Plain>& counts,
                         const detail::NumbersFor<Plain>& steps) {
  return detail::Block<typename Plain::value_type, Plain::rank, detail::is_writable<Plain>, true>(
      selection_of(container).block(first.numbers, counts.numbers, steps.numbers));
}

} // namespace qualified
} // namespace asterism
