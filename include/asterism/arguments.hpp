// Ways to pass a container to a skeleton other than element by element. Each refers to the container, like a reference.
#pragma once

#include <asterism/codelets/common/readers.hpp>
#include <asterism/detail/call.hpp>
#include <asterism/detail/container.hpp>

namespace asterism {
namespace detail {

template <int Rank>
struct Indices {
  Shape shape;
};

template <class T, int Rank>
struct Whole {
  const Container<T, Rank>* container;
};

template <class T>
struct Rows {
  const Container<T, 2>* container;
};

template <class C>
struct Flat {
  C* container;
};

template <class T>
T default_pad() {
  if constexpr (std::is_default_constructible_v<T>) return T();
  else return std::bit_cast<T>(std::array<std::byte, sizeof(T)>{});
}

// The options that region() and MapOverlap share.
template <class Self>
class WithStencilOptions {
public:
  template <std::integral... Radii>
  [[nodiscard]] Self radius(Radii... radii) const {
    static_assert(sizeof...(Radii) >= 1 && sizeof...(Radii) <= max_rank, "give one radius for each axis");
    Self changed = static_cast<const Self&>(*this);
    changed.stencil_.radius = {static_cast<long long>(radii)...};
    changed.stencil_.radii = sizeof...(Radii);
    return changed;
  }

  template <std::same_as<Edge>... Edges>
  [[nodiscard]] Self edge(Edges... edges) const {
    static_assert(sizeof...(Edges) >= 1 && sizeof...(Edges) <= max_rank, "give one edge mode, or one for each axis");
    Self changed = static_cast<const Self&>(*this);
    changed.stencil_.edge = {edges...};
    changed.stencil_.edges = sizeof...(Edges);
    return changed;
  }

  friend const StencilOptions& stencil_of(const WithStencilOptions& self) { return self.stencil_; }

private:
  friend Self;
  explicit WithStencilOptions(const StencilOptions& stencil = {}) : stencil_(stencil) {}

  StencilOptions stencil_;
};

template <class T, int Rank, int Along>
class RegionOf : public WithStencilOptions<RegionOf<T, Rank, Along>> {
public:
  RegionOf(const Container<T, Rank>& container, const StencilOptions& stencil, const T& pad)
      : WithStencilOptions<RegionOf>(stencil), container_(&container), pad_(pad) {}

  [[nodiscard]] RegionOf pad(const T& value) const { return {*container_, stencil_of(*this), value}; }
  [[nodiscard]] auto along_rows() const { return along<1>(); }
  [[nodiscard]] auto along_cols() const { return along<0>(); }

  friend const Container<T, Rank>& container_of(const RegionOf& region) { return *region.container_; }
  friend const T& pad_of(const RegionOf& region) { return region.pad_; }

private:
  template <int Axis>
  [[nodiscard]] RegionOf<T, Rank, Axis> along() const {
    static_assert(Rank == 2, "along_rows() and along_cols() are for matrices");
    return {*container_, stencil_of(*this), pad_};
  }

  const Container<T, Rank>* container_;
  T pad_;
};

} // namespace detail

// The function receives its position: a size_t, or an Index2D to Index4D.
template <std::integral... Extents>
[[nodiscard]] detail::Indices<sizeof...(Extents)> indices(Extents... extents) {
  static_assert(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank, "indices() takes 1 to 4 extents");
  return {{sizeof...(Extents), {static_cast<std::size_t>(extents)...}}};
}

// The function receives all of the container, as a Vec, Mat, Ten3 or Ten4.
template <class T, int Rank>
[[nodiscard]] detail::Whole<T, Rank> whole(const detail::Container<T, Rank>& container) {
  return {&container};
}

// The function receives the Row whose number is the first index of its position.
template <class T>
[[nodiscard]] detail::Rows<T> rows(const detail::Container<T, 2>& matrix) {
  return {&matrix};
}

// The container as a vector, for input or output.
template <class C>
  requires detail::AnyContainer<std::remove_cvref_t<C>>
[[nodiscard]] auto flat(C&& container) { // NOLINT(cppcoreguidelines-missing-std-forward): only its address is kept
  return detail::Flat<std::remove_reference_t<C>>{&container};
}

// The function receives the neighbourhood of its position, as in MapOverlap.
template <class T, int Rank>
[[nodiscard]] detail::RegionOf<T, Rank, detail::all_axes> region(const detail::Container<T, Rank>& container) {
  return {container, {}, detail::default_pad<T>()};
}

} // namespace asterism
