#pragma once

#include <asterism/map.hpp>

namespace asterism {
namespace detail {

enum class Sweep { Whole, AlongRows, AlongCols, Separable, Coloured };

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class F, class Pad = Unset, Sweep Form = Sweep::Whole>
class MapOverlapSkeleton : public WithCallOptions<MapOverlapSkeleton<F, Pad, Form>>,
                           public WithStencilOptions<MapOverlapSkeleton<F, Pad, Form>> {
public:
  MapOverlapSkeleton(F function, const CallOptions& options, const StencilOptions& stencil, const Pad& pad,
                     Update colours)
      : WithCallOptions<MapOverlapSkeleton>(options), WithStencilOptions<MapOverlapSkeleton>(stencil),
        function_(std::move(function)), pad_(pad), colours_(colours) {}

  // What Edge::Pad reads. Without this it is a value-initialised element.
  template <class Value>
  [[nodiscard]] auto pad(const Value& value) const {
    return remade<Form>(value, colours_);
  }

  // Runs a 1D function over each row of a matrix, or down each column.
  [[nodiscard]] auto along_rows() const { return remade<Sweep::AlongRows>(pad_, colours_); }
  [[nodiscard]] auto along_cols() const { return remade<Sweep::AlongCols>(pad_, colours_); }
  // Runs it over the rows, and then down the columns of that result.
  [[nodiscard]] auto separable() const { return remade<Sweep::Separable>(pad_, colours_); }

  [[nodiscard]] auto update(Update colours) const { return remade<Sweep::Coloured>(pad_, colours); }

  template <class Out, DenseOrBlock In, class... Arguments>
  void operator()(Out&& out, const In& in, const Arguments&... arguments) const {
    static_assert(Form == Sweep::Whole || Form == Sweep::Coloured || In::rank == 2,
                  "along_rows(), along_cols() and separable() are for matrices");
    if constexpr (Form == Sweep::Separable) sweep_twice(out, in, arguments...);
    else if constexpr (Form == Sweep::Coloured && (BlockPart<In> || BlockPart<std::remove_cvref_t<Out>>))
      static_assert(Form != Sweep::Coloured, "update() takes no block; Edge::None keeps a border as it is");
    else if constexpr (Form == Sweep::Coloured && !Dense<std::remove_cvref_t<Out>>)
      static_assert(Form != Sweep::Coloured, "update() takes one output; put several fields into a struct");
    else if constexpr (Form == Sweep::Coloured) sweep_by_colour(out, in, arguments...);
    else
      sweep<Form == Sweep::Whole       ? all_axes
            : Form == Sweep::AlongRows ? 1
                                       : 0>(out, in, stencil_of(*this), arguments...);
  }

private:
  static constexpr const char* skeleton = "MapOverlap";

  template <Sweep NewForm, class NewPad>
  [[nodiscard]] MapOverlapSkeleton<F, NewPad, NewForm> remade(const NewPad& pad, Update colours) const {
    static_assert((Form == Sweep::Coloured) == (NewForm == Sweep::Coloured) || Form == Sweep::Whole,
                  "update() takes a function over all axes");
    return {function_, this->options_, stencil_of(*this), pad, colours};
  }

  template <int Along, class In, class T = typename In::value_type>
  [[nodiscard]] RegionOf<T, In::rank, Along, spacing_of<In>> region_of(const In& in,
                                                                       const StencilOptions& stencil) const {
    if constexpr (std::is_same_v<Pad, Unset>) {
      return {selection_of(in), stencil, default_pad<T>()};
    } else {
      static_assert(std::is_convertible_v<Pad, T>, "the pad value must convert to the input's elements");
      return {selection_of(in), stencil, static_cast<T>(pad_)};
    }
  }

  template <int Along, class Out, class In, class... Arguments>
  void sweep(Out& out, const In& in, const StencilOptions& stencil, const Arguments&... arguments) const {
    submit_map(skeleton, this->options_, function_, out, region_of<Along>(in, stencil), arguments...);
  }

  template <class Out, class In, class... Arguments>
  void sweep_twice(Out& out, const In& in, const Arguments&... arguments) const {
    StencilOptions stencil = stencil_of(*this);
    stencil.is_separable = true;
    Temporary<typename OutputFor<Out>::Element, 2> between(selection_of(out).shape().extent);
    sweep<1>(between, in, stencil, arguments...);
    sweep<0>(out, between, stencil, arguments...);
  }

  template <class Out, class In, class... Arguments>
  void sweep_by_colour(Out& out, const In& in, const Arguments&... arguments) const {
    using T = typename In::value_type;
    static_assert(std::is_same_v<typename OutputFor<Out>::Element, T>, "update() needs an output of the input's type");
    const auto region = region_of<all_axes>(in, stencil_of(*this));
    using Result = typename MapResult<F, Out, decltype(region), Arguments...>::type;
    const Selected<ArgumentKind::Kept, T, In::rank> kept{selection_of(out)};
    submit_by_colour(map_call<Result>(skeleton, this->options_, function_, out, kept, region, arguments...), colours_);
  }

  F function_;
  Pad pad_;
  Update colours_;
};

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace detail

inline namespace ASTERISM_COMPILER_NAMESPACE {

// MapOverlap(f).radius(...)(out, in, args...) is a Map whose function first receives a region of `in`.
// The function must not read past the radius. `out` may be `in`: it then acts as if that had been copied first.
template <class F>
[[nodiscard]] detail::MapOverlapSkeleton<F> MapOverlap(F function) {
  return {std::move(function), {}, {}, {}, {}};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism
