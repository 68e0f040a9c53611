// Walks a range of the grid in patches of lines along the last axis, with a stencil's interior apart from its edges.
#pragma once

#include <asterism/codelets/common/source.hpp>
#include <asterism/codelets/cpu/tuning.hpp>

#include <algorithm>

namespace asterism::detail::cpu {

// Where in the grid a patch lies. It is a constant, so that a patch tests only the edges that it can reach.
enum class Zone {
  Interior,
  EdgeLines, // the inner parts of lines near an edge. The tests are the same all along one, so it is still vectorised
  LineEnds,  // of lines that are clear of the other edges
  Corner,
};

// Consecutive positions.
template <class Source, Zone Where>
struct Run {
  static constexpr bool is_interior = Where == Zone::Interior;
  const Source& source;
  Position<Source::rank> start;
  std::size_t count;

  auto operator[](std::size_t step) const { return source(position_at(step)); }

  [[nodiscard]] Position<Source::rank> position_at(std::size_t step) const {
    constexpr unsigned last_axis = 1U << (Source::rank - 1);
    Position<Source::rank> position = start;
    position.flat += step;
    position.at[Source::rank - 1] += step;
    position.reach = is_interior ? Reach::Inside : Where == Zone::EdgeLines ? Reach::Near : Reach::Anywhere;
    position.inside_axes = Where == Zone::EdgeLines ? last_axis : Where == Zone::LineEnds ? last_axis - 1 : 0;
    return position;
  }
};

// The same columns of successive lines.
template <class Source, Zone Where>
struct Patch {
  static constexpr Zone zone = Where;
  Run<Source, Where> first;
  std::size_t lines;

  [[nodiscard]] Run<Source, Where> line(std::size_t index) const {
    Run<Source, Where> run = first;
    if constexpr (Source::rank > 1) {
      run.start.flat += index * first.source.grid.extent[Source::rank - 1];
      run.start.at[Source::rank - 2] += index;
    }
    return run;
  }
};

// The lines must all be clear of the margins, or there must be one.
template <class Source, class Visit>
void split_lines(const Source& source, const Position<Source::rank>& start, std::size_t count, std::size_t lines,
                 Visit& visit) {
  constexpr int axis = Source::rank - 1;
  const Grid& grid = source.grid;
  if (!grid.clears<axis>(grid.skipped, start, start)) return;
  const auto from_end = [&](std::size_t border) { return grid.extent[axis] - std::min(border, grid.extent[axis]); };
  const std::size_t begin = std::max(start.at[axis], grid.skipped[axis]);
  const std::size_t end = std::min(start.at[axis] + count, from_end(grid.skipped[axis]));
  const bool is_clear = grid.clears<axis>(grid.margin, start, start);
  const std::size_t inner_end = is_clear || grid.margins_fit(axis) ? std::min(end, from_end(grid.margin[axis])) : 0;
  for (std::size_t column = begin, stop = 0; column < end; column = stop) {
    const bool is_inner = column >= grid.margin[axis] && column < inner_end;
    stop = is_inner ? inner_end : column < grid.margin[axis] ? std::min(end, grid.margin[axis]) : end;
    Position<Source::rank> corner = start;
    corner.flat += column - start.at[axis];
    corner.at[axis] = column;
    if (is_clear && is_inner) {
      visit(Patch<Source, Zone::Interior>{{source, corner, stop - column}, lines});
    } else if (is_clear) {
      visit(Patch<Source, Zone::LineEnds>{{source, corner, stop - column}, lines});
    } else if constexpr (axis > 0) {
      if (is_inner) visit(Patch<Source, Zone::EdgeLines>{{source, corner, stop - column}, 1});
      else visit(Patch<Source, Zone::Corner>{{source, corner, stop - column}, 1});
    }
  }
}

// How many whole lines from there on can be taken as one patch.
template <class Source>
std::size_t lines_alike(const Grid& grid, const Position<Source::rank>& start, std::size_t last) {
  constexpr int axis = Source::rank - 1;
  if constexpr (axis > 0)
    if (start.at[axis] == 0 && grid.clears<axis>(grid.margin, start, start))
      return std::min((last - start.flat) / grid.extent[axis],
                      grid.extent[axis - 1] - grid.margin[axis - 1] - start.at[axis - 1]);
  return 1;
}

// Visits patches that cover [first, last) apart from the border that Edge::None skips. They come in row-major order if
// they are of one line each. With `ByLines`, they keep to the lines even if the source has no need of that.
template <bool ByLines = false, class Source, class Visit>
void for_each_patch(const Source& source, std::size_t first, std::size_t last, std::size_t most_lines, Visit visit) {
  constexpr int rank = Source::rank;
  const Grid& grid = source.grid;
  if constexpr (!Source::needs_coordinates && !ByLines) {
    visit(Patch<Source, Zone::Interior>{{source, {first, {}, Reach::Inside}, last - first}, 1});
  } else {
    Position<rank> start = grid.locate<rank>(first);
    while (last > start.flat) {
      const std::size_t count = std::min(last - start.flat, grid.extent[rank - 1] - start.at[rank - 1]);
      const std::size_t lines =
          most_lines > 1 ? std::clamp<std::size_t>(lines_alike<Source>(grid, start, last), 1, most_lines) : 1;
      if constexpr (Source::needs_neighbours) split_lines(source, start, count, lines, visit);
      else visit(Patch<Source, Zone::Interior>{{source, start, count}, lines});
      start.flat += count * lines;
      start.at[rank - 1] = 0;
      if constexpr (rank > 1) start.at[rank - 2] += lines - 1;
      for (int axis = rank - 2; axis >= 0 && ++start.at[axis] == grid.extent[axis]; --axis) start.at[axis] = 0;
    }
  }
}

// The same in runs, in row-major order.
template <bool ByLines = false, class Source, class Visit>
void for_each_run(const Source& source, std::size_t first, std::size_t last, Visit visit) {
  for_each_patch<ByLines>(source, first, last, 1, [&](const auto patch) { visit(patch.first); });
}

// How many lines of every plane a stencil takes before the next ones, so that the planes around are still in the cache.
template <class Source>
std::size_t lines_of_a_slab(const Grid& grid) {
  const std::size_t cached = stencil_cache_bytes / sizeof(typename Source::value_type) / (2 * grid.margin[0] + 2);
  return cached / grid.extent[Source::rank - 1] + 1;
}

// Covers [first, last) with ranges, slab by slab for a stencil over large planes. A stencil's range holds whole planes.
template <class Source, class Visit>
void for_each_slab(const Source& source, std::size_t first, std::size_t last, Visit visit) {
  if constexpr (Source::needs_neighbours && Source::rank > 2) {
    const std::size_t plane = source.grid.plane(Source::rank);
    const std::size_t slab = lines_of_a_slab<Source>(source.grid) * source.grid.extent[Source::rank - 1];
    for (std::size_t offset = 0; offset < plane; offset += slab)
      for (std::size_t start = first; start < last; start += plane)
        visit(start + offset, start + std::min(plane, offset + slab));
  } else {
    visit(first, last);
  }
}

} // namespace asterism::detail::cpu
