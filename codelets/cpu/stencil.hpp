// Walks a range of the grid in runs along the last axis, with a stencil's interior apart from its edges.
#pragma once

#include <asterism/codelets/common/source.hpp>
#include <asterism/codelets/cpu/tuning.hpp>

#include <algorithm>

namespace asterism::detail::cpu {

// Consecutive positions. `Reads` is a constant, so an interior run has no edge tests.
template <class Source, Reach Reads>
struct Run {
  static constexpr bool is_interior = Reads == Reach::Inside;
  const Source& source;
  Position<Source::rank> start;
  std::size_t count;

  auto operator[](std::size_t step) const {
    Position<Source::rank> position = start;
    position.flat += step;
    position.at[Source::rank - 1] += step;
    position.reach = Reads;
    return source(position);
  }
};

template <class Source, class Visit>
void split_line(const Source& source, const Position<Source::rank>& start, std::size_t count, Visit& visit) {
  constexpr int axis = Source::rank - 1;
  const Grid& grid = source.grid;
  if (!grid.clears<axis>(grid.skipped, start, start)) return;
  const auto from_end = [&](std::size_t border) { return grid.extent[axis] - std::min(border, grid.extent[axis]); };
  const auto moved_to = [&](std::size_t column) {
    Position<Source::rank> position = start;
    position.flat += column - start.at[axis];
    position.at[axis] = column;
    return position;
  };
  std::size_t column = std::max(start.at[axis], grid.skipped[axis]);
  const std::size_t end = std::min(start.at[axis] + count, from_end(grid.skipped[axis]));
  const std::size_t interior_begin = grid.margin[axis];
  const std::size_t interior_end = grid.clears<axis>(grid.margin, start, start) ? from_end(grid.margin[axis]) : 0;
  while (column < end) {
    std::size_t stop = end;
    if (column >= interior_begin && column < interior_end) {
      stop = std::min(end, interior_end);
      visit(Run<Source, Reach::Inside>{source, moved_to(column), stop - column});
    } else {
      if (column < interior_begin) stop = std::min(end, interior_begin);
      visit(Run<Source, Reach::Anywhere>{source, moved_to(column), stop - column});
    }
    column = stop;
  }
}

// Visits, in order, runs that cover [first, last) apart from the border that Edge::None skips.
template <class Source, class Visit>
void for_each_run(const Source& source, std::size_t first, std::size_t last, Visit visit) {
  constexpr int rank = Source::rank;
  const Grid& grid = source.grid;
  Position<rank> start = grid.locate<rank>(first);
  if constexpr (!Source::needs_coordinates) {
    visit(Run<Source, Reach::Inside>{source, start, last - first});
  } else {
    while (start.flat < last) {
      const std::size_t count = std::min(last - start.flat, grid.extent[rank - 1] - start.at[rank - 1]);
      if constexpr (Source::needs_neighbours) split_line(source, start, count, visit);
      else visit(Run<Source, Reach::Inside>{source, start, count});
      start.flat += count;
      start.at[rank - 1] = 0;
      for (int axis = rank - 2; axis >= 0 && ++start.at[axis] == grid.extent[axis]; --axis) start.at[axis] = 0;
    }
  }
}

// Covers [first, last) with ranges. For a stencil over large planes it takes one band of every plane before the next
// band, so that the planes around are still in the cache. A stencil's range holds whole planes.
template <class Source, class Visit>
void for_each_band(const Source& source, std::size_t first, std::size_t last, Visit visit) {
  if constexpr (Source::needs_neighbours && Source::rank > 2) {
    const Grid& grid = source.grid;
    const std::size_t plane = grid.plane(Source::rank);
    const std::size_t cached = stencil_cache_bytes / sizeof(typename Source::value_type) / (2 * grid.margin[0] + 2);
    const std::size_t band = round_up(cached + 1, grid.extent[Source::rank - 1]);
    for (std::size_t offset = 0; offset < plane; offset += band)
      for (std::size_t start = first; start < last; start += plane)
        visit(start + offset, start + std::min(plane, offset + band));
  } else {
    visit(first, last);
  }
}

} // namespace asterism::detail::cpu
