#pragma once

#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/codelets/cpu/edges.hpp>
#include <asterism/codelets/cpu/sinks.hpp>
#include <asterism/codelets/cpu/stencil.hpp>
#include <asterism/codelets/cpu/traffic.hpp>

namespace asterism::detail::cpu {

template <class Function>
concept HasText = requires { Function::asterism_definition(); };
template <class Slot>
concept HasFunction = requires(const Slot& slot) { slot.reader.function; };

// Whether nothing can tell that it has been called twice at a position.
template <class Source>
inline constexpr bool is_repeatable = false;
template <class T, int Rank, class Function, class... Slots>
inline constexpr bool is_repeatable<Source<T, Rank, Function, Slots...>> =
    HasText<Function> && !(HasFunction<Slots> || ...);

template <class T, class Run>
void store_each(T* cells, const Run& run, std::size_t first, std::size_t count) {
  ASTERISM_INDEPENDENT_ITERATIONS
  for (std::size_t step = 0; step < count; ++step) cells[step] = run[first + step];
}

// Takes a red-black sweep in pairs of cells, so that no cell has to ask for its colour.
template <class T, class Run>
void store_by_colour(T* cells, const Run& run, std::size_t first, std::size_t count) {
  const auto cell = [&](std::size_t step, Colour colour) {
    auto position = run.position_at(first + step);
    position.colour = colour;
    return run.source(position);
  };
  const std::size_t head = kept_reader_of(run.source)(run.source.grid, run.position_at(first)).is_kept ? 1 : 0;
  if (head == 1) cells[0] = cell(0, Colour::Kept);
  const std::size_t pairs = (count - head) / 2;
  ASTERISM_INDEPENDENT_ITERATIONS
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    T computed = cell(head + 2 * pair, Colour::Computed);
    T kept = cell(head + 2 * pair + 1, Colour::Kept);
    cells[head + 2 * pair] = std::move(computed);
    cells[head + 2 * pair + 1] = std::move(kept);
  }
  if (head + 2 * pairs < count) cells[count - 1] = cell(count - 1, Colour::Computed);
}

// A stencil's interior starts and ends amid cache lines. Rather than take those ends cell by cell, this covers each
// with one vector that overlaps the aligned ones between them.
template <class T, class Source, Zone Where>
void store_run(T* cells, const Run<Source, Where>& run, std::size_t first, std::size_t count) {
  if constexpr (Where == Zone::Interior && requires { kept_reader_of(run.source); }) {
    return store_by_colour(cells, run, first, count);
  } else if constexpr (Where == Zone::Interior && Source::needs_neighbours && std::is_arithmetic_v<T> &&
                       sizeof(T) >= 4 && is_repeatable<Source>) {
    constexpr std::size_t width = cache_line / sizeof(T);
    const std::size_t head = width - reinterpret_cast<std::uintptr_t>(cells) / sizeof(T) % width;
    const std::size_t between = (count - head - 1) / width * width;
    if (count > width && cells_for_each_repeated * (between + 2 * width - count) <= count) {
      // They are stored last, since the output may be an input.
      T ends[2][width];
      for (std::size_t end = 0; end < 2; ++end) {
        ASTERISM_NOT_UNROLLED
        for (std::size_t step = 0; step < width; ++step) ends[end][step] = run[first + end * (count - width) + step];
      }
      store_each(cells + head, run, first + head, between);
      std::memcpy(cells, ends[0], cache_line);
      std::memcpy(cells + count - width, ends[1], cache_line);
      return;
    }
  }
  store_each(cells, run, first, count);
}

template <class Patch, class Writer>
void store_patch(const Patch& patch, Writer& writer) {
  const std::size_t columns = patch.first.count;
  if constexpr (Patch::zone == Zone::LineEnds || Patch::zone == Zone::Corner) {
    // Down a column, the tests of the edge stay the same.
    for (std::size_t step = 0; step < columns; ++step) {
      auto* const cells = writer.room_at(patch.first.start.flat + step, 1).cells;
      for (std::size_t line = 0; line < patch.lines; ++line)
        cells[patch.line(line).start.flat - patch.first.start.flat] = patch.line(line)[step];
    }
  } else {
    // Only a writer that gives all of a line at once is given several lines.
    for (std::size_t done = 0; done < columns;) {
      const auto room = writer.room_at(patch.first.start.flat + done, columns - done);
      for (std::size_t line = 0; line < patch.lines; ++line) {
        const auto run = patch.line(line);
        store_run(room.cells + (run.start.flat - patch.first.start.flat), run, done, room.count);
      }
      done += room.count;
    }
  }
}

template <class Source>
void store_interior(typename Source::value_type* out, const Source& source, Traffic traffic, const Box& interior) {
  vectorised(source.grid, [&] {
    const Source local = source; // stores cannot alias a local, so its members stay in registers
    const Box area = interior;
    const Box all{{}, triple_of<Source::rank>(local.grid.extent, 1)};
    const auto lines = static_cast<std::size_t>(area.count[1]);
    const std::size_t together = traffic == Traffic::Cached ? lines : 1;
    Writer writer(out, source, traffic);
    for (long plane = area.first[0]; plane < area.first[0] + area.count[0]; ++plane) {
      for (std::size_t line = 0; line < lines; line += together) {
        const auto start =
            all.position_of<Source::rank>({plane, area.first[1] + static_cast<long>(line), area.first[2]});
        store_patch(Patch<Source, Zone::Interior>{{local, start, static_cast<std::size_t>(area.count[2])}, together},
                    writer);
      }
    }
  });
}

template <class Source>
void store_block(typename Source::value_type* out, const Source& source, Traffic traffic, const Box& block) {
  const Triple extent = triple_of<Source::rank>(source.grid.extent, 1);
  Triple margin = triple_of<Source::rank>(source.grid.margin, 0);
  if (extent[2] < 2 * margin[2] + least_interior_of_a_line) margin[2] = extent[2];
  const auto [left, inner_columns, right] = split_at_margins<2>(block, extent, margin);
  const auto [front, inner_planes, back] = split_at_margins<0>(inner_columns, extent, margin);
  const auto [top, interior, bottom] = split_at_margins<1>(inner_planes, extent, margin);
  if (interior.cells() > 0) store_interior(out, source, traffic, interior);
  for (const Box* edge : {&front, &back, &top, &bottom})
    if (edge->cells() > 0) store_edge<Direction::AlongLines>(out, source, *edge);
  for (const Box* edge : {&left, &right})
    if (edge->cells() > 0) store_edge<Direction::DownColumns>(out, source, *edge);
}

// For a 2D or 3D stencil, whose range holds whole planes.
template <class Source>
void map_by_blocks(typename Source::value_type* out, const Source& source, Traffic traffic, std::size_t first,
                   std::size_t last) {
  constexpr int rank = Source::rank;
  const Grid& grid = source.grid;
  const Triple skipped = triple_of<rank>(grid.skipped, 0);
  const Box written = Box{{}, triple_of<rank>(grid.extent, 1)}.widened({-skipped[0], -skipped[1], -skipped[2]});
  if (std::ranges::min(written.count) <= 0) return;
  const Box range = written.between<3 - rank>(static_cast<long>(first / grid.plane(rank)),
                                              static_cast<long>(last / grid.plane(rank)));
  const std::size_t line_bytes = grid.extent[rank - 1] * sizeof(*out);
  if (line_bytes < least_streamed_line) traffic = Traffic::Cached;
  const auto slab = static_cast<long>(rank == 3 ? lines_of_a_slab<Source>(grid) : bytes_of_a_2d_block / line_bytes + 1);
  for (long line = range.first[1]; line < range.first[1] + range.count[1]; line += slab)
    for (long plane = range.first[0]; plane < range.first[0] + range.count[0]; plane += planes_of_a_3d_block)
      store_block(out, source, traffic,
                  range.between<1>(line, line + slab).template between<0>(plane, plane + planes_of_a_3d_block));
}

template <class Source>
void map_by_patches(typename Source::value_type* out, const Source& source, Traffic traffic, std::size_t first,
                    std::size_t last) {
  vectorised(source.grid, [&] {
    const Source local = source;
    Writer writer(out, source, traffic);
    // Its ends are taken while a patch's lines are still in the first cache.
    const std::size_t line_bytes = local.grid.extent[Source::rank - 1] * sizeof(*out);
    const std::size_t most_lines =
        traffic == Traffic::Cached && line_bytes < patch_bytes ? patch_bytes / (line_bytes + 1) : 1;
    for_each_slab(local, first, last, [&](std::size_t begin, std::size_t end) {
      for_each_patch(local, begin, end, most_lines, [&](const auto patch) { store_patch(patch, writer); });
    });
  });
}

// For a red-black sweep whose output has the kept cells already. Other threads may be writing cells of the same colour
// nearby, so this reads only what the function reads, and copies no window.
template <class Source>
void map_one_colour(typename Source::value_type* out, const Source& source, std::size_t first, std::size_t last) {
  vectorised(source.grid, [&] {
    const Source local = source;
    const auto store_colour = [&]<Zone Where>(const Run<Source, Where> run) {
      auto sum = static_cast<std::size_t>(kept_reader_of(local).layout.colour);
      for (const std::size_t index : run.start.at) sum += index;
      const std::size_t head = sum % 2;
      auto* const cells = out + run.start.flat + head;
      ASTERISM_INDEPENDENT_ITERATIONS
      for (std::size_t pair = 0; pair < (run.count + 1 - head) / 2; ++pair) {
        auto position = run.position_at(head + 2 * pair);
        if (Where == Zone::Interior) position.colour = Colour::Computed;
        cells[2 * pair] = local(position);
      }
    };
    for_each_slab(local, first, last,
                  [&](std::size_t begin, std::size_t end) { for_each_run(local, begin, end, store_colour); });
  });
}

// `out` may be an element-wise input, but no other.
template <class Source>
void map(typename Source::value_type* out, const Source& source, Traffic traffic, std::size_t first, std::size_t last) {
  if constexpr (requires { kept_reader_of(source); })
    if (kept_reader_of(source).data == out && source.grid.suits_one_colour(Source::rank))
      return map_one_colour(out, source, first, last);
  if constexpr (Source::needs_neighbours && (Source::rank == 2 || Source::rank == 3))
    map_by_blocks(out, source, traffic, first, last);
  else map_by_patches(out, source, traffic, first, last);
}

// For a strided output, a block, or several.
template <class Sink, class Source>
  requires(!std::is_pointer_v<Sink>)
void map(const Sink& sink, const Source& source, Traffic /*traffic*/, std::size_t first, std::size_t last) {
  vectorised(source.grid, [&] {
    const Source local = source;
    const Sink out = sink;
    for_each_run<has_a_block<Sink>>(local, first, last, [&](const auto run) {
      const auto line = cpu::line_from(out, run.start);
      ASTERISM_INDEPENDENT_ITERATIONS
      for (std::size_t step = 0; step < run.count; ++step) store(line, step, run[step]);
    });
  });
}

} // namespace asterism::detail::cpu
