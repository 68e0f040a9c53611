// Computes a box of a 2D or 3D stencil's cells near the edge as fast as those within. Their input is first copied into
// a window that has the edge filled in, so that no read has to test for it.
#pragma once

#include <asterism/codelets/common/source.hpp>
#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/codelets/cpu/tuning.hpp>

#include <array>
#include <limits>
#include <utility>

namespace asterism::detail::cpu {

// A number for each of plane, line and column. A 2D grid is one plane.
using Triple = std::array<long, 3>;

template <int Rank, class Number, std::size_t Size>
Triple triple_of(const Number (&values)[Size], long of_the_one_plane) {
  return {Rank == 3 ? static_cast<long>(values[0]) : of_the_one_plane, static_cast<long>(values[Rank - 2]),
          static_cast<long>(values[Rank - 1])};
}

// The direction in which a window is contiguous, and so in which the vectors lie.
enum class Direction { DownColumns, AlongLines };

struct Box {
  Triple first, count;

  [[nodiscard]] std::size_t cells() const { return static_cast<std::size_t>(count[0] * count[1] * count[2]); }

  [[nodiscard]] Box widened(const Triple& radius) const {
    return {{first[0] - radius[0], first[1] - radius[1], first[2] - radius[2]},
            {count[0] + 2 * radius[0], count[1] + 2 * radius[1], count[2] + 2 * radius[2]}};
  }

  // What of it lies in [low, high) along that axis.
  template <std::size_t Axis>
  [[nodiscard]] Box between(long low, long high) const {
    Box part = *this;
    part.first[Axis] = std::max(first[Axis], low);
    part.count[Axis] = std::max(std::min(first[Axis] + count[Axis], high) - part.first[Axis], 0L);
    return part;
  }

  // Of a copy of its cells.
  [[nodiscard]] Triple strides(Direction direction) const {
    const long plane = count[1] * count[2];
    return direction == Direction::DownColumns ? Triple{plane, 1, count[1]} : Triple{plane, count[2], 1};
  }

  [[nodiscard]] long index_of(const Triple& cell, Direction direction) const {
    const Triple step = strides(direction);
    return (cell[0] - first[0]) * step[0] + (cell[1] - first[1]) * step[1] + (cell[2] - first[2]) * step[2];
  }

  // For the box of the whole grid.
  template <int Rank>
  [[nodiscard]] Position<Rank> position_of(const Triple& cell) const {
    Position<Rank> position{static_cast<std::size_t>(index_of(cell, Direction::AlongLines)), {}, Reach::Anywhere};
    position.at[0] = static_cast<std::size_t>(cell[0]);
    position.at[Rank - 2] = static_cast<std::size_t>(cell[1]);
    position.at[Rank - 1] = static_cast<std::size_t>(cell[2]);
    return position;
  }
};

// A region's container, as it goes on past its ends.
template <class T>
struct Extended {
  const T* data;
  Triple extent, edge;
  T pad;

  static constexpr long padded = std::numeric_limits<long>::min();

  // It is negative for what surrounds a slice.
  [[nodiscard]] long source_of(std::size_t axis, long index) const {
    const long source = ast_index_anywhere(0, index, extent[axis], static_cast<int>(edge[axis]));
    return edge[axis] == ast_pad && source != index ? padded : source;
  }
};

// The box must lie within the lines.
template <class T>
ASTERISM_HOT_LOOP void copy_lines(T* window, const Box area, const Extended<T> from) {
  for (long plane = area.first[0]; plane < area.first[0] + area.count[0]; ++plane) {
    const long from_plane = from.source_of(0, plane);
    for (long line = area.first[1]; line < area.first[1] + area.count[1]; ++line, window += area.count[2]) {
      const long from_line = from.source_of(1, line);
      if (from_plane == Extended<T>::padded || from_line == Extended<T>::padded)
        std::fill_n(window, area.count[2], from.pad);
      else
        std::copy_n(from.data + (from_plane * from.extent[1] + from_line) * from.extent[2] + area.first[2],
                    area.count[2], window);
    }
  }
}

// `cells` is the top of the first of some neighbouring columns.
template <long Columns, class T>
void copy_some_columns(T* window, const Box& area, const Extended<T>& from, const T* cells) {
  const long top = area.first[1];
  const long lines = area.count[1];
  const long width = from.extent[2];
  const long first_inside = std::max(-top, 0L);
  const long last_inside = std::min(from.extent[1] - top, lines);
  const auto copy_outside = [&](long first, long last) {
    for (long line = first; line < last; ++line) {
      const long from_line = from.source_of(1, top + line);
      for (long column = 0; column < Columns; ++column)
        window[column * lines + line] = from_line == Extended<T>::padded ? from.pad : cells[from_line * width + column];
    }
  };
  copy_outside(0, first_inside);
  ASTERISM_INDEPENDENT_ITERATIONS
  for (long line = first_inside; line < last_inside; ++line)
    for (long column = 0; column < Columns; ++column)
      window[column * lines + line] = cells[(top + line) * width + column];
  copy_outside(last_inside, lines); // NOLINT(readability-suspicious-call-argument)
}

template <class T>
ASTERISM_HOT_LOOP void copy_columns(T* window, const Box area, const Extended<T> from) {
  // So many at once are transposed in registers.
  constexpr long together = 4;
  const long end = area.first[2] + area.count[2];
  for (long plane = area.first[0]; plane < area.first[0] + area.count[0]; ++plane) {
    const long from_plane = from.source_of(0, plane);
    for (long column = area.first[2], taken = 1; column < end; column += taken, window += taken * area.count[1]) {
      const long from_column = from.source_of(2, column);
      taken = 1;
      if (from_plane == Extended<T>::padded || from_column == Extended<T>::padded) {
        std::fill_n(window, area.count[1], from.pad);
        continue;
      }
      const T* const cells = from.data + from_plane * from.extent[1] * from.extent[2] + from_column;
      if (column >= 0 && column + together <= std::min(end, from.extent[2])) taken = together;
      if (taken == together) copy_some_columns<together>(window, area, from, cells);
      else copy_some_columns<1>(window, area, from, cells);
    }
  }
}

// Any argument but a region is read where it is.
template <class Reader, Direction Way>
struct Window {
  static std::size_t bytes_for(const Reader& /*reader*/, const Box& /*area*/) { return 0; }
  Window(const Reader& /*reader*/, const Grid& /*grid*/, const Box& /*area*/, std::byte*& /*memory*/) {}

  template <int Rank>
  decltype(auto) operator()(const Reader& reader, const Grid& grid, const Position<Rank>& position) const {
    return reader(grid, position);
  }
};

template <class T>
concept FitsAWindow = alignof(T) <= cache_line && std::is_copy_assignable_v<T>;

template <FitsAWindow T, int Rank, int Along, Direction Way>
class Window<RegionReader<T, Rank, Along>, Way> {
public:
  using Reader = RegionReader<T, Rank, Along>;

  static std::size_t bytes_for(const Reader& reader, const Box& area) {
    return round_up(around(reader, area).cells() * sizeof(T), cache_line);
  }

  // Takes what it needs from the front of `memory`.
  Window(const Reader& reader, const Grid& grid, const Box& area, std::byte*& memory)
      : area_(around(reader, area)), cells_(reinterpret_cast<T*>(memory)) {
    memory += bytes_for(reader, area);
    const Extended<T> from{reader.data, triple_of<Rank>(grid.extent, 1), triple_of<Rank>(reader.layout.edge, 0),
                           reader.pad};
    if constexpr (Way == Direction::DownColumns) copy_columns(cells_, area_, from);
    else copy_lines(cells_, area_, from);
  }

  auto operator()(const Reader& reader, const Grid& /*grid*/, const Position<Rank>& position) const {
    if constexpr (Along == all_axes) return over(reader, position, std::make_integer_sequence<int, Rank>{});
    else return over(reader, position, std::integer_sequence<int, Along>{});
  }

private:
  static Box around(const Reader& reader, const Box& area) {
    return area.widened(triple_of<Rank>(reader.layout.radius, 0));
  }

  template <int... Axes>
  [[nodiscard]] typename Reader::Neighbourhood over(const Reader& reader, const Position<Rank>& position,
                                                    std::integer_sequence<int, Axes...> /*axes*/) const {
    const Triple strides = area_.strides(Way);
    return {{reader.layout.radius[Axes]...},
            {cells_ + area_.index_of(triple_of<Rank>(position.at, 0), Way),
             {{std::get<Axes + 3 - Rank>(strides), 0, 0, 0, 0, 0, true}...},
             Reach::Inside,
             0,
             reader.pad}};
  }

  Box area_;
  T* cells_;
};

template <class Source, Direction Way>
class ThroughWindows;

template <class T, int Rank, class Function, class... Slots, Direction Way>
class ThroughWindows<Source<T, Rank, Function, Slots...>, Way> {
public:
  using Stencil = Source<T, Rank, Function, Slots...>;

  static std::size_t bytes_for(const Stencil& source, const Box& area) {
    return (WindowOf<Slots>::bytes_for(reader_of<Slots>(source), area) + ...);
  }

  static void store(T* out, const Stencil& source, const Box& area, std::byte* memory) {
    const auto with = [&](const WindowOf<Slots>&... windows) {
      vectorised(source.grid, [&] { walk(out, source, area, windows...); });
    };
    with(WindowOf<Slots>(reader_of<Slots>(source), source.grid, area, memory)...);
  }

private:
  static constexpr std::size_t inner = Way == Direction::DownColumns ? 1 : 2;
  static constexpr std::size_t outer = 3 - inner;

  template <class Slot>
  using WindowOf = Window<decltype(Slot::reader), Way>;
  template <class Slot>
  static const auto& reader_of(const Stencil& source) {
    return static_cast<const Slot&>(source).reader;
  }

  // Stores cannot alias these copies.
  static void walk(T* out, const Stencil source, const Box area, const WindowOf<Slots>... windows) {
    const Box all{{}, triple_of<Rank>(source.grid.extent, 1)};
    const long length = area.count[inner];
    for (long plane = area.first[0]; plane < area.first[0] + area.count[0]; ++plane) {
      for (long run = 0; run < area.count[outer]; ++run) {
        ASTERISM_INDEPENDENT_ITERATIONS
        for (long step = 0; step < length; ++step) {
          const Position<Rank> position = all.position_of<Rank>(
              {plane, area.first[1] + (inner == 1 ? step : run), area.first[2] + (inner == 2 ? step : run)});
          out[position.flat] =
              result_of<T>(source.function, windows(reader_of<Slots>(source), source.grid, position)...);
        }
      }
    }
  }
};

} // namespace asterism::detail::cpu
