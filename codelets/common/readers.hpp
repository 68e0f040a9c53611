// How a kernel reads each kind of argument at a position.
#pragma once

#include <asterism/codelets/common/accessors.hpp>
#include <asterism/codelets/common/region.hpp>

namespace asterism::detail {

// What a reader uses of a position. A kernel's loop shape follows the most demanding reader.
enum class Needs { FlatIndex, Coordinates, Neighbours };

// For a region over all axes of its container, where others name the one axis that they follow.
inline constexpr int all_axes = -1;

template <class T>
struct ElementReader {
  static constexpr Needs needs = Needs::FlatIndex;
  const T* data;

  template <int Rank>
  ASTERISM_HOST_DEVICE const T& operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return data[position.flat];
  }
};

// Also serves whole containers, whose accessor is the same at every position.
template <class T>
struct ValueReader {
  static constexpr Needs needs = Needs::FlatIndex;
  T value;

  template <int Rank>
  ASTERISM_HOST_DEVICE const T& operator()(const Grid& /*grid*/, const Position<Rank>& /*position*/) const {
    return value;
  }
};

template <int Rank>
struct IndexReader {
  static constexpr Needs needs = Rank == 1 ? Needs::FlatIndex : Needs::Coordinates;

  template <int CallRank>
  ASTERISM_HOST_DEVICE auto operator()(const Grid& /*grid*/, const Position<CallRank>& position) const {
    [[maybe_unused]] const auto& at = position.at;
    if constexpr (Rank == 1) return position.flat;
    else if constexpr (Rank == 2) return Index2D{at[0], at[1]};
    else if constexpr (Rank == 3) return Index3D{at[0], at[1], at[2]};
    else return Index4D{at[0], at[1], at[2], at[3]};
  }
};

template <class T>
struct RowReader {
  static constexpr Needs needs = Needs::Coordinates;
  const T* data;
  std::size_t cols;

  template <int Rank>
  ASTERISM_HOST_DEVICE Row<T> operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return {data + position.at[0] * cols, cols};
  }
};

template <class T, int Rank, int Along>
struct RegionReader {
  static constexpr Needs needs = Needs::Neighbours;
  static constexpr int region_rank = Along == all_axes ? Rank : 1;
  using Neighbourhood = Region<T, region_rank>;
  const T* data;
  Layout layout;
  T pad;

  ASTERISM_HOST_DEVICE Neighbourhood operator()(const Grid& grid, const Position<Rank>& position) const {
    if constexpr (Along == all_axes) return over(grid, position, std::make_integer_sequence<int, Rank>{});
    else return over(grid, position, std::integer_sequence<int, Along>{});
  }

private:
  template <int Axis>
  ASTERISM_HOST_DEVICE static long stride(const Grid& grid) {
    if constexpr (Axis == Rank - 1) return 1;
    else return static_cast<long>(grid.extent[Axis + 1]) * stride<Axis + 1>(grid);
  }

  template <int... Axes>
  [[nodiscard]] ASTERISM_HOST_DEVICE Neighbourhood over(const Grid& grid, const Position<Rank>& position,
                                                        std::integer_sequence<int, Axes...> /*axes*/) const {
    // The corner is that of the tile on the region's axes, and the cell's own place on the others.
    const long others = static_cast<long>(position.past_corner) - ((position.before[Axes] * stride<Axes>(grid)) + ...);
    const int lanes =
        Along == all_axes || Along == Rank - 1 ? position.before[Rank - 1] + 1 + position.after[Rank - 1] : 0;
    return {
        {layout.radius[Axes]...},
        {data + (position.flat - position.past_corner) + (Along == all_axes ? 0 : others),
         {{stride<Axes>(grid), static_cast<long>(position.at[Axes]) - position.before[Axes],
           static_cast<long>(grid.extent[Axes]), layout.edge[Axes], position.before[Axes], position.after[Axes]}...},
         position.reach,
         lanes,
         pad}};
  }
};

} // namespace asterism::detail
