#pragma once

#include <asterism/map.hpp>

namespace asterism {
namespace detail {
inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F, class Pad = Unset, int Along = all_axes>
class MapOverlapSkeleton : public WithCallOptions<MapOverlapSkeleton<F, Pad, Along>>,
                           public WithStencilOptions<MapOverlapSkeleton<F, Pad, Along>> {
public:
  MapOverlapSkeleton(F function, const CallOptions& options, const StencilOptions& stencil, const Pad& pad)
      : WithCallOptions<MapOverlapSkeleton>(options), WithStencilOptions<MapOverlapSkeleton>(stencil),
        function_(std::move(function)), pad_(pad) {}

  // What Edge::Pad reads. Without this it is a value-initialised element.
  template <class Value>
  [[nodiscard]] auto pad(const Value& value) const {
    return remade<Along>(value);
  }

  // Runs a 1D function over each row of a matrix, or down each column.
  [[nodiscard]] auto along_rows() const { return remade<1>(pad_); }
  [[nodiscard]] auto along_cols() const { return remade<0>(pad_); }

  template <class Out, class T, int Rank, class... Arguments>
  void operator()(Out&& out, // NOLINT(cppcoreguidelines-missing-std-forward)
                  const Container<T, Rank>& in, const Arguments&... arguments) const {
    static_assert(Along == all_axes || Rank == 2, "along_rows() and along_cols() are for matrices");
    submit_map("MapOverlap", this->options_, function_, out,
               RegionOf<T, Rank, Along>(in, stencil_of(*this), pad_as<T>()), arguments...);
  }

private:
  template <int NewAlong, class NewPad>
  [[nodiscard]] MapOverlapSkeleton<F, NewPad, NewAlong> remade(const NewPad& pad) const {
    return {function_, this->options_, stencil_of(*this), pad};
  }

  template <class T>
  [[nodiscard]] T pad_as() const {
    if constexpr (std::is_same_v<Pad, Unset>) {
      return default_pad<T>();
    } else {
      static_assert(std::is_convertible_v<Pad, T>, "the pad value must convert to the input's elements");
      return static_cast<T>(pad_);
    }
  }

  F function_;
  Pad pad_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// MapOverlap(f).radius(...)(out, in, args...) is a Map whose function first receives a region of `in`.
// The function must not read past the radius. `out` may be `in`: it then acts as if that had been copied first.
template <class F>
[[nodiscard]] detail::MapOverlapSkeleton<F> MapOverlap(F function) {
  return {std::move(function), {}, {}, {}};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
