// The cells of a 2D or 3D stencil that lie within its radius of an edge.
#pragma once

#include <asterism/codelets/cpu/window.hpp>

namespace asterism::detail::cpu {

// Along one axis: what of a box lies within the margin of the start, what is clear of both ends, and the rest.
template <std::size_t Axis>
std::array<Box, 3> split_at_margins(const Box& area, const Triple& extent, const Triple& margin) {
  const long near = std::min(margin[Axis], extent[Axis]);
  const long far = std::max(extent[Axis] - near, near);
  return {area.between<Axis>(0, near), area.between<Axis>(near, far), area.between<Axis>(far, extent[Axis])};
}

// For a radius that is too large for a window.
template <class Source>
void store_testing_every_read(typename Source::value_type* out, const Source& source, const Box& area) {
  const Box all{{}, triple_of<Source::rank>(source.grid.extent, 1)};
  vectorised(source.grid, [&] {
    for (long plane = area.first[0]; plane < area.first[0] + area.count[0]; ++plane) {
      for (long line = area.first[1]; line < area.first[1] + area.count[1]; ++line) {
        for (long column = area.first[2]; column < area.first[2] + area.count[2]; ++column) {
          const auto position = all.position_of<Source::rank>({plane, line, column});
          out[position.flat] = source(position);
        }
      }
    }
  });
}

// Halves the axis along which the halo weighs least, until the windows have room.
template <class Windows, class Source>
Triple largest_piece(const Source& source, Triple size, const Triple& least) {
  const Triple margin = triple_of<Source::rank>(source.grid.margin, 0);
  const auto halos_in = [&](std::size_t axis) {
    return size[axis] <= least[axis]
               ? 0.0
               : static_cast<double>(size[axis]) / static_cast<double>(2 * margin[axis] + least[axis]);
  };
  while (Windows::bytes_for(source, {{}, size}) > window_bytes) {
    const std::size_t axis = std::ranges::max({std::size_t{0}, std::size_t{1}, std::size_t{2}}, {}, halos_in);
    size[axis] = std::max((size[axis] + 1) / 2, least[axis]);
  }
  return size;
}

// The ends of lines are too short for a vector, so they go down the columns. A box that goes along the lines must be
// clear of their ends.
template <Direction Way, class Source>
void store_edge(typename Source::value_type* out, const Source& source, const Box& area) {
  using Windows = ThroughWindows<Source, Way>;
  constexpr Triple least =
      Way == Direction::DownColumns ? Triple{1, shortest_window, 1} : Triple{1, 1, shortest_window};
  if (Windows::bytes_for(source, {{}, least}) > window_bytes) return store_testing_every_read(out, source, area);
  alignas(cache_line) std::byte memory[window_bytes];
  if (Windows::bytes_for(source, area) <= window_bytes) return Windows::store(out, source, area, memory);
  const Triple size = largest_piece<Windows>(source, area.count, least);
  for (long plane = area.first[0]; plane < area.first[0] + area.count[0]; plane += size[0]) {
    for (long line = area.first[1]; line < area.first[1] + area.count[1]; line += size[1]) {
      const Box lines = area.between<0>(plane, plane + size[0]).between<1>(line, line + size[1]);
      for (long column = area.first[2]; column < area.first[2] + area.count[2]; column += size[2])
        Windows::store(out, source, lines.between<2>(column, column + size[2]), memory);
    }
  }
}

} // namespace asterism::detail::cpu
