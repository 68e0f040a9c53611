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

struct FlatIndex {};

template <ArgumentKind Kind, class T, int Rank>
struct Selected {
  Selection selection;

  friend Selection selection_of(const Selected& selected) { return selected.selection; }
};

template <class T>
T default_pad() {
  if constexpr (std::is_default_constructible_v<T>) return T();
  else return all_zero<T>();
}

template <std::integral... Numbers>
ForEachAxis for_each_axis(Numbers... numbers) {
  static_assert(sizeof...(Numbers) >= 1 && sizeof...(Numbers) <= max_rank, "give one number for each axis");
  return {{static_cast<long long>(numbers)...}, sizeof...(Numbers)};
}

// The options that region() and MapOverlap share.
template <class Self>
class WithStencilOptions {
public:
  template <std::integral... Radii>
  [[nodiscard]] Self radius(Radii... radii) const {
    Self changed = static_cast<const Self&>(*this);
    changed.stencil_.radius = for_each_axis(radii...);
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

// How the cells of a region's input lie.
enum class Spacing { Dense, Block, SteppedBlock };

template <class X>
inline constexpr Spacing spacing_of = Spacing::Dense;
template <BlockPart X>
inline constexpr Spacing spacing_of<X> = X::is_stepped ? Spacing::SteppedBlock : Spacing::Block;

template <class T, int Rank, int Along, Spacing Cells>
class RegionOf : public WithStencilOptions<RegionOf<T, Rank, Along, Cells>> {
public:
  RegionOf(const Selection& selection, const StencilOptions& stencil, const T& pad)
      : WithStencilOptions<RegionOf>(stencil), selection_(selection), pad_(pad) {}

  [[nodiscard]] RegionOf pad(const T& value) const { return {selection_, stencil_of(*this), value}; }
  [[nodiscard]] auto along_rows() const { return along<1>(); }
  [[nodiscard]] auto along_cols() const { return along<0>(); }

  friend Selection selection_of(const RegionOf& region) { return region.selection_; }
  friend const T& pad_of(const RegionOf& region) { return region.pad_; }

private:
  template <int Axis>
  [[nodiscard]] RegionOf<T, Rank, Axis, Cells> along() const {
    static_assert(Rank == 2, "along_rows() and along_cols() are for matrices");
    return {selection_, stencil_of(*this), pad_};
  }

  Selection selection_;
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
template <detail::Dense X>
[[nodiscard]] auto whole(const X& container) {
  return detail::Selected<detail::ArgumentKind::Whole, typename X::value_type, X::rank>{selection_of(container)};
}

// The function receives the Row whose number is the first index of its position.
template <detail::Dense X>
  requires(!detail::Sparse<X>)
[[nodiscard]] auto rows(const X& matrix) {
  static_assert(X::rank == 2, "rows() takes a matrix");
  return detail::Selected<detail::ArgumentKind::Rows, typename X::value_type, 2>{selection_of(matrix)};
}

// The function receives the Col whose number is the last index of its position.
template <detail::Dense X>
[[nodiscard]] auto cols(const X& matrix) {
  static_assert(X::rank == 2, "cols() takes a matrix");
  return detail::Selected<detail::ArgumentKind::Cols, typename X::value_type, 2>{selection_of(matrix)};
}

// The function receives the neighbourhood of its position, as in MapOverlap.
template <detail::DenseOrBlock X, class T = typename X::value_type>
[[nodiscard]] detail::RegionOf<T, X::rank, detail::all_axes, detail::spacing_of<X>> region(const X& container) {
  return {selection_of(container), {}, detail::default_pad<T>()};
}

} // namespace asterism
