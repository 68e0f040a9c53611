// The index space of a call, and a place in it.
#pragma once

#include <asterism/codelets/common/platform.hpp>

#include <cstddef>

namespace asterism::detail {

inline constexpr int max_rank = 4;

// The most that a GPU's thread loads in one go. A container's first element is aligned to it.
inline constexpr std::size_t wide_bytes = 16;

// How far past the array a stencil may read. Kernels pass a constant, so the other cases fold away.
enum class Reach : int { Inside, Near, Anywhere };

// What a kernel knows of a cell in a red-black sweep. That is a constant too.
enum class Colour : int { Unknown, Computed, Kept };

template <int Rank>
struct Position {
  std::size_t flat;
  std::size_t at[Rank];
  Reach reach;

  // A GPU thread computes a small tile. Its cells count their reads from the tile's corner, in constants, so that the
  // compiler sees which loads they share.
  int before[Rank] = {}; // the tile's cells on each side of this one
  int after[Rank] = {};
  std::size_t past_corner = 0; // how far `flat` is from the corner's

  // A bit for each axis along which no read leaves the array, whatever the reach. A constant too.
  unsigned inside_axes = 0;
  Colour colour = Colour::Unknown;

  // These are for a deposit: a copy of the sums that only this piece or work-group adds to, and where to note a bad
  // key.
  void* own_sums = nullptr;
  bool has_own_sums = false;
  unsigned* error = nullptr;
};

// grid.cl mirrors this layout.
struct Grid {
  std::size_t extent[max_rank];
  std::size_t margin[max_rank];  // the widest radius of the call's regions
  std::size_t skipped[max_rank]; // the border that Edge::None leaves unwritten
  std::size_t line_length;       // these two are for a fold of lines; see lines.hpp
  std::size_t interleaved_lines;
  int is_misaligned; // some argument is a slice on which wide loads would fault
  int is_reproducible;

  template <int Rank>
  [[nodiscard]] ASTERISM_HOST_DEVICE Position<Rank> locate(std::size_t flat) const {
    Position<Rank> position{flat, {}, Reach::Anywhere};
    ASTERISM_UNROLL
    for (int axis = Rank - 1; axis > 0; --axis) {
      position.at[axis] = flat % extent[axis];
      flat /= extent[axis];
    }
    position.at[0] = flat;
    return position;
  }

  // Whether the box between two corners is at least `border` from both ends of each of the first `Axes` axes.
  template <int Axes, int Rank>
  [[nodiscard]] ASTERISM_HOST_DEVICE bool clears(const std::size_t (&border)[max_rank], const Position<Rank>& low,
                                                 const Position<Rank>& high) const {
    bool clear = true;
    if constexpr (Axes > 0) {
      ASTERISM_UNROLL
      for (int axis = 0; axis < Axes; ++axis)
        clear &= (low.at[axis] >= border[axis]) & (high.at[axis] + border[axis] < extent[axis]);
    }
    return clear;
  }

  // The elements under one index of the first axis.
  [[nodiscard]] ASTERISM_HOST_DEVICE std::size_t plane(int rank) const {
    std::size_t size = 1;
    ASTERISM_UNROLL
    for (int axis = 1; axis < rank; ++axis) size *= extent[axis];
    return size;
  }

  [[nodiscard]] ASTERISM_HOST_DEVICE std::size_t size(int rank) const { return extent[0] * plane(rank); }

  // Whether a red-black sweep gains by computing only its own cells. On short lines, the usual kernels' way with edges
  // gains more.
  [[nodiscard]] bool suits_one_colour(int rank) const { return rank == 1 || extent[rank - 1] >= 128; }

  // Whether Reach::Near covers every read.
  [[nodiscard]] bool margins_fit(int rank) const {
    for (int axis = 0; axis < rank; ++axis)
      if (margin[axis] > extent[axis]) return false;
    return true;
  }
};

// What a kernel knows of one argument besides its address. grid.cl mirrors this layout.
struct Layout {
  std::size_t extent[max_rank];
  long step[max_rank]; // from one position to the next, in a strided argument, a block or a pool
  std::size_t window[max_rank];
  int radius[max_rank];
  int edge[max_rank];
  long colour; // the parity of the cells that a red-black sweep computes
};

// Where the elements of a block lie, from its first. Unless it is `Stepped`, those of a line are neighbours.
template <int Rank, bool Stepped>
struct BlockStrides {
  long of_axes[Rank];

  static BlockStrides from(const Layout& layout) {
    BlockStrides made{};
    for (int axis = 0; axis < Rank; ++axis) made.of_axes[axis] = layout.step[axis];
    return made;
  }

  [[nodiscard]] ASTERISM_HOST_DEVICE long operator[](int axis) const {
    return !Stepped && axis == Rank - 1 ? 1 : of_axes[axis];
  }

  // A cast to a signed index would keep a loop from being vectorised.
  [[nodiscard]] ASTERISM_HOST_DEVICE std::size_t offset_of(const Position<Rank>& position) const {
    std::size_t offset = 0;
    ASTERISM_UNROLL
    for (int axis = 0; axis < Rank; ++axis) offset += position.at[axis] * static_cast<std::size_t>((*this)[axis]);
    return offset;
  }
};

ASTERISM_HOST_DEVICE constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return count / unit + (count % unit != 0 ? 1 : 0);
}

ASTERISM_HOST_DEVICE constexpr std::size_t round_up(std::size_t count, std::size_t unit) {
  return divide_up(count, unit) * unit;
}

} // namespace asterism::detail
