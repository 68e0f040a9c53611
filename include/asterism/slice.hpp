// Parts of a container. Each refers to the container, like a reference, and serves as an argument or an output.
#pragma once

#include <asterism/detail/container.hpp>

namespace asterism {
namespace detail {

template <class T, int Rank, bool Writable>
class Slice {
public:
  using value_type = T;
  static constexpr int rank = Rank;
  static constexpr bool is_dense = true;
  static constexpr bool refers_to_writable = Writable;

  explicit Slice(const Selection& selection) : selection_(selection) {}
  Slice(const Slice&) = default;
  ~Slice() = default;
  // It would copy no element, so a temporary refuses it: use ast::copy().
  Slice& operator=(const Slice&) & = default;

  [[nodiscard]] std::size_t size() const { return selection_.shape().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::size_t extent(std::size_t axis) const { return selection_.shape().extent.at(axis); }

  // A view of a slice holds its whole container.
  [[nodiscard]] HostView<const T, Rank> read() const { return open<const T>(HostAccess::Read); }
  [[nodiscard]] HostView<T, Rank> write() const
    requires Writable
  {
    return open<T>(HostAccess::Write);
  }

  [[nodiscard]] std::vector<T> to_vector() const {
    const auto view = read();
    return std::vector<T>(view.begin(), view.end());
  }

  friend Selection selection_of(const Slice& slice) { return slice.selection_; }

private:
  template <class Element>
  [[nodiscard]] HostView<Element, Rank> open(HostAccess access) const {
    const std::shared_ptr<void> all = open_on_host(selection_.storage(), access);
    T* const first = all ? static_cast<T*>(all.get()) + selection_.first() : nullptr;
    return {std::shared_ptr<void>(all, first), selection_.shape()};
  }

  Selection selection_;
};

template <class T, bool Writable>
struct Strided {
  using value_type = T;
  static constexpr int rank = 1;
  static constexpr bool refers_to_writable = Writable;

  Selection selection;

  explicit Strided(const Selection& chosen) : selection(chosen) {}
  Strided(const Strided&) = default;
  ~Strided() = default;
  Strided& operator=(const Strided&) & = default;

  [[nodiscard]] std::size_t size() const { return selection.shape().size(); }
  friend Selection selection_of(const Strided& strided) { return strided.selection; }
};

template <class X, int Rank, class Plain = std::remove_reference_t<X>>
using SliceOf = Slice<typename Plain::value_type, Rank, is_writable<Plain>>;

} // namespace detail

// `count` indices of the first axis, from `first` on: some elements of a vector, or some rows of a matrix.
template <class X>
  requires detail::Dense<std::remove_reference_t<X>>
[[nodiscard]] auto slice(X&& container, std::size_t first, std::size_t count) {
  return detail::SliceOf<X, std::remove_reference_t<X>::rank>(selection_of(container).sliced(first, count));
}

// The container as a vector.
template <class X>
  requires detail::Dense<std::remove_reference_t<X>>
[[nodiscard]] auto flat(X&& container) {
  return detail::SliceOf<X, 1>(selection_of(container).flattened());
}

// Every step-th element of a vector, from its first on. With a negative step, from its last back.
template <class X, class Plain = std::remove_reference_t<X>>
  requires detail::Dense<Plain>
[[nodiscard]] auto strided(X&& vector, std::ptrdiff_t step) {
  static_assert(Plain::rank == 1, "strided() takes a vector; flat() makes one of any container");
  return detail::Strided<typename Plain::value_type, detail::is_writable<Plain>>{selection_of(vector).strided(step)};
}

} // namespace asterism
