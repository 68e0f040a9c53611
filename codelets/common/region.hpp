// The neighbourhood that a stencil function receives. accessors.cl has the OpenCL twin.
#pragma once

#include <asterism/codelets/common/checks.hpp>
#include <asterism/codelets/common/grid.hpp>

#include <bit>
#include <concepts>
#include <utility>

namespace asterism {
namespace detail {

#define AST_SHARED ASTERISM_HOST_DEVICE inline
#include <asterism/codelets/common/edge_rules.h>
#undef AST_SHARED

// A GPU loads a tile's row of `lanes` elements in one go, or in several of 16 bytes.
template <class T>
ASTERISM_HOST_DEVICE T load_from_row(const T* row, long lane, [[maybe_unused]] int lanes) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) <= 8 && std::has_single_bit(sizeof(T))) {
    const long bytes = lanes * sizeof(T) < wide_bytes ? lanes * sizeof(T) : wide_bytes;
    if (lanes > 1 && bytes >= 4 && lane >= 0 && lane < lanes) {
      const long first = lane * long{sizeof(T)} % bytes;
      const char* const start = reinterpret_cast<const char*>(row + lane) - first;
      // The compiler would split a plain load up again. It does merge equal ones of these.
      unsigned words[4] = {};
      if (bytes == 4) asm("ld.global.nc.b32 %0, [%1];" : "=r"(words[0]) : "l"(start));
      else if (bytes == 8) asm("ld.global.nc.v2.b32 {%0, %1}, [%2];" : "=r"(words[0]), "=r"(words[1]) : "l"(start));
      else
        asm("ld.global.nc.v4.b32 {%0, %1, %2, %3}, [%4];"
            : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
            : "l"(start));
      const unsigned low = first < 4 ? words[0] : first < 8 ? words[1] : first < 12 ? words[2] : words[3];
      if constexpr (sizeof(T) == 8)
        return std::bit_cast<T>(static_cast<unsigned long long>(first < 8 ? words[1] : words[3]) << 32 | low);
      else if constexpr (sizeof(T) == 4) return std::bit_cast<T>(low);
      else if constexpr (sizeof(T) == 2) return std::bit_cast<T>(static_cast<unsigned short>(low >> first % 4 * 8));
      else return std::bit_cast<T>(static_cast<unsigned char>(low >> first % 4 * 8));
    }
  }
#endif
  return row[lane];
}

#ifdef ASTERISM_DETAIL_TRANSLATING
// The translator prints it as a read of the OpenCL twin, so that a stencil keeps its tiles.
extern "C" void asterism_read(int parameter, [[clang::noescape]] void* to, long i, long j, long k, long l) noexcept;
#endif

template <class T, int Rank>
struct Region {
  int radius[Rank];

  struct Axis {
    long stride, corner, extent;
    int edge, before, after;
    bool is_inside;
  };
  struct {
    const T* corner;
    Axis axes[Rank];
    Reach reach;
    int lanes; // the length of the tile's rows, if they lie along the region's last axis
    T pad;
  } internal;

  template <std::integral... Offsets>
  ASTERISM_HOST_DEVICE T operator()(Offsets... offsets) const {
    static_assert(sizeof...(Offsets) == Rank, "a region takes one offset for each of its axes");
#ifdef ASTERISM_DETAIL_TRANSLATING
    const long at[] = {static_cast<long>(offsets)..., 0, 0, 0};
    alignas(T) unsigned char value[sizeof(T)];
    asterism_read(internal.lanes, value, at[0], at[1], at[2], at[3]);
    return *reinterpret_cast<const T*>(value);
#else
    return read(std::make_integer_sequence<int, Rank>{}, static_cast<long>(offsets)...);
#endif
  }

private:
  template <int... Axes, class... Offsets>
  [[nodiscard]] ASTERISM_HOST_DEVICE T read(std::integer_sequence<int, Axes...> /*axes*/, Offsets... offsets) const {
    ASTERISM_DETAIL_CHECK((check_offset(Axes, offsets, radius[Axes]), ...));
    bool padded = false;
    const long steps[] = {steps_from_corner(internal.axes[Axes], offsets, padded)...};
    const T* const row = internal.corner + ((Axes < Rank - 1 ? steps[Axes] * internal.axes[Axes].stride : 0) + ...);
    const Axis& last = internal.axes[Rank - 1];
    const long given[] = {offsets...};
    const bool in_tile = -last.before <= given[Rank - 1] && given[Rank - 1] <= last.after;
    const T value = load_from_row(row, steps[Rank - 1] * last.stride, in_tile ? internal.lanes : 0);
    return padded ? T(internal.pad) : value;
  }

  ASTERISM_HOST_DEVICE long steps_from_corner(const Axis& axis, long offset, bool& padded) const {
    const long steps = axis.before + offset;
    if (internal.reach == Reach::Inside || axis.is_inside || (steps >= 0 && offset <= axis.after)) return steps;
    const long index = internal.reach == Reach::Near ? ast_index_near(axis.corner, steps, axis.extent, axis.edge)
                                                     : ast_index_anywhere(axis.corner, steps, axis.extent, axis.edge);
    padded |= (axis.edge == ast_pad) & (index != axis.corner + steps);
    return index - axis.corner;
  }
};

} // namespace detail

// What a stencil reads past the array's ends.
enum class Edge {
  Duplicate = detail::ast_duplicate,     // a a | a b c d
  Cyclic = detail::ast_cyclic,           // c d | a b c d
  Pad = detail::ast_pad,                 // the pad value
  Reflect = detail::ast_reflect,         // b a | a b c d
  None = detail::ast_none,               // nothing: only the interior of the output is written
  Surrounding = detail::ast_surrounding, // the container's own cells around a block or a slice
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
