// The neighbourhood that a stencil function receives. region.cl is the OpenCL twin.
#pragma once

#include <asterism/codelets/common/grid.hpp>

#include <concepts>
#include <utility>

namespace asterism {
namespace detail {

#define AST_SHARED ASTERISM_HOST_DEVICE inline
#include <asterism/codelets/common/edge_rules.h>
#undef AST_SHARED

template <class T, int Rank>
struct Region {
  int radius[Rank];

  struct Axis {
    long stride, at, extent;
    int edge;
  };
  struct {
    const T* centre;
    Axis axes[Rank];
    Reach reach;
    T pad;
  } internal;

  template <std::integral... Offsets>
  ASTERISM_HOST_DEVICE T operator()(Offsets... offsets) const {
    static_assert(sizeof...(Offsets) == Rank, "a region takes one offset for each of its axes");
    return read(std::make_integer_sequence<int, Rank>{}, static_cast<long>(offsets)...);
  }

private:
  template <int... Axes, class... Offsets>
  [[nodiscard]] ASTERISM_HOST_DEVICE T read(std::integer_sequence<int, Axes...> /*axes*/, Offsets... offsets) const {
    if (internal.reach == Reach::Inside) return internal.centre[((offsets * internal.axes[Axes].stride) + ...)];
    bool padded = false;
    long shift = 0;
    ((shift += step(internal.axes[Axes], offsets, padded)), ...);
    const T value = internal.centre[shift];
    return padded ? T(internal.pad) : value;
  }

  ASTERISM_HOST_DEVICE long step(const Axis& axis, long offset, bool& padded) const {
    if (offset == 0) return 0;
    const long index = internal.reach == Reach::Near ? ast_index_near(axis.at, offset, axis.extent, axis.edge)
                                                     : ast_index_anywhere(axis.at, offset, axis.extent, axis.edge);
    padded |= (axis.edge == ast_pad) & (index != axis.at + offset);
    return (index - axis.at) * axis.stride;
  }
};

} // namespace detail

// What a stencil reads past the array's ends.
enum class Edge {
  Duplicate = detail::ast_duplicate, // a a | a b c d
  Cyclic = detail::ast_cyclic,       // c d | a b c d
  Pad = detail::ast_pad,             // the pad value
  Reflect = detail::ast_reflect,     // b a | a b c d
  None = detail::ast_none,           // nothing: only the interior of the output is written
};

template <class T>
using Region1D = detail::Region<T, 1>;
template <class T>
using Region2D = detail::Region<T, 2>;
template <class T>
using Region3D = detail::Region<T, 3>;
template <class T>
using Region4D = detail::Region<T, 4>;

} // namespace asterism
