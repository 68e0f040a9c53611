// How a kernel reads each kind of argument at a position.
#pragma once

#include <asterism/codelets/common/accessors.hpp>
#include <asterism/codelets/common/atomics.hpp>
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

// For CUDA. What it reads is the first to leave the caches.
template <class T>
struct OnceReader {
  static constexpr Needs needs = Needs::FlatIndex;
  const T* data;

  template <int Rank>
  ASTERISM_HOST_DEVICE T operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
#ifdef __CUDA_ARCH__
    const WordOf<T> word = __ldcs(reinterpret_cast<const WordOf<T>*>(data + position.flat));
    T value;
    memcpy(&value, &word, sizeof(T));
    return value;
#else
    return data[position.flat];
#endif
  }
};

template <class T>
struct StridedReader {
  static constexpr Needs needs = Needs::FlatIndex;
  const T* data;
  long step;

  template <int Rank>
  ASTERISM_HOST_DEVICE const T& operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return data[static_cast<long>(position.flat) * step];
  }
};

template <class T, int Rank, bool Stepped>
struct BlockReader {
  static constexpr Needs needs = Needs::Coordinates;
  const T* data;
  BlockStrides<Rank, Stepped> strides;

  ASTERISM_HOST_DEVICE const T& operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return data[strides.offset_of(position)];
  }
};

template <class T>
struct ScalarReader {
  static constexpr Needs needs = Needs::FlatIndex;
  const T* data;

  template <int Rank>
  ASTERISM_HOST_DEVICE const T& operator()(const Grid& /*grid*/, const Position<Rank>& /*position*/) const {
    return *data;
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

template <class T>
struct ColReader {
  static constexpr Needs needs = Needs::Coordinates;
  const T* data;
  std::size_t rows, cols;

  template <int Rank>
  ASTERISM_HOST_DEVICE Col<T> operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return {data + position.at[Rank - 1], rows, cols};
  }
};

template <class T, int Rank>
struct PoolReader {
  static constexpr Needs needs = Needs::Coordinates;
  const T* data;
  Layout layout;

  ASTERISM_HOST_DEVICE Pool<T, Rank> operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    Pool<T, Rank> pool{data, 1, {}, {}};
    std::size_t step = 1;
    ASTERISM_UNROLL
    for (int axis = Rank - 1; axis >= 0; --axis) {
      pool.data += position.at[axis] * static_cast<std::size_t>(layout.step[axis]) * step;
      pool.size *= pool.extent[axis] = layout.window[axis];
      pool.step[axis] = step;
      step *= layout.extent[axis];
    }
    return pool;
  }
};

// A vector argument that follows one axis of a matrix.
template <int Axis, class Reader>
struct SideReader {
  static constexpr Needs needs = Needs::Coordinates;
  using Value = std::remove_cvref_t<std::invoke_result_t<const Reader&, const Grid&, const Position<1>&>>;
  Reader reader;

  [[nodiscard]] ASTERISM_HOST_DEVICE decltype(auto) at(const Grid& grid, std::size_t index) const {
    return reader(grid, Position<1>{index, {index}, Reach::Anywhere});
  }

  ASTERISM_HOST_DEVICE decltype(auto) operator()(const Grid& grid, const Position<2>& position) const {
    return at(grid, position.at[Axis]);
  }
};

// What a cell gets in place of the function's result, if a red-black sweep passes it over.
template <class T>
struct Kept {
  bool is_kept;
  T value;
};

// The layout's radii are the border that Edge::None leaves.
template <class T, int Rank>
struct KeptReader {
  static constexpr Needs needs = Needs::Coordinates;
  const T* data;
  Layout layout;

  ASTERISM_HOST_DEVICE Kept<T> operator()(const Grid& grid, const Position<Rank>& position) const {
    if (position.colour != Colour::Unknown) return {position.colour == Colour::Kept, data[position.flat]};
    auto sum = static_cast<std::size_t>(layout.colour);
    bool is_kept = false;
    ASTERISM_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      const auto border = static_cast<std::size_t>(layout.radius[axis]);
      sum += position.at[axis];
      is_kept |= (position.at[axis] < border) | (position.at[axis] + border >= grid.extent[axis]);
    }
    is_kept |= sum % 2 != 0;
    return {is_kept, data[position.flat]};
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
    return {{layout.radius[Axes]...},
            {data + (position.flat - position.past_corner) + (Along == all_axes ? 0 : others),
             {{stride<Axes>(grid), static_cast<long>(position.at[Axes]) - position.before[Axes],
               static_cast<long>(grid.extent[Axes]), layout.edge[Axes], position.before[Axes], position.after[Axes],
               (position.inside_axes >> Axes & 1U) != 0}...},
             position.reach,
             lanes,
             pad}};
  }
};

// Its cells count their reads from themselves, since a block's lines are not aligned for a tile's wide loads.
template <class T, int Rank, int Along, bool Stepped>
struct BlockRegionReader {
  static constexpr Needs needs = Needs::Neighbours;
  using Neighbourhood = typename RegionReader<T, Rank, Along>::Neighbourhood;
  const T* data;
  Layout layout;
  BlockStrides<Rank, Stepped> strides;
  T pad;

  ASTERISM_HOST_DEVICE Neighbourhood operator()(const Grid& grid, const Position<Rank>& position) const {
    if constexpr (Along == all_axes) return over(grid, position, std::make_integer_sequence<int, Rank>{});
    else return over(grid, position, std::integer_sequence<int, Along>{});
  }

private:
  template <int... Axes>
  [[nodiscard]] ASTERISM_HOST_DEVICE Neighbourhood over(const Grid& grid, const Position<Rank>& position,
                                                        std::integer_sequence<int, Axes...> /*axes*/) const {
    return {{layout.radius[Axes]...},
            {data + strides.offset_of(position),
             {{strides[Axes], static_cast<long>(position.at[Axes]), static_cast<long>(grid.extent[Axes]),
               layout.edge[Axes], 0, 0, (position.inside_axes >> Axes & 1U) != 0}...},
             position.reach,
             0,
             pad}};
  }
};

template <class T>
struct SparseRowReader {
  static constexpr Needs needs = Needs::FlatIndex;
  const std::size_t* offsets;
  const std::uint32_t* columns;
  const T* values;

  ASTERISM_HOST_DEVICE SparseRow<T> operator()(const Grid& /*grid*/, const Position<1>& position) const {
    const std::size_t first = offsets[position.flat];
    return {values + first, columns + first, offsets[position.flat + 1] - first};
  }
};

template <class T>
struct SharedReader {
  static constexpr Needs needs = Needs::FlatIndex;
  static constexpr bool writes = true;
  T* data;

  template <int Rank>
  ASTERISM_HOST_DEVICE Shared<T> operator()(const Grid& /*grid*/, const Position<Rank>& /*position*/) const {
    return {data};
  }
};

template <class T>
struct SumsReader {
  static constexpr Needs needs = Needs::FlatIndex;
  static constexpr bool writes = true;
  T* data;

  template <int Rank>
  ASTERISM_HOST_DEVICE Sums<T> operator()(const Grid& /*grid*/, const Position<Rank>& position) const {
    return {data, static_cast<T*>(position.own_sums), position.has_own_sums, position.error};
  }
};

template <class Reader>
inline constexpr bool is_writer = requires { requires Reader::writes; };

} // namespace asterism::detail
