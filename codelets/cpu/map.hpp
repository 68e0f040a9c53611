#pragma once

#include <asterism/codelets/common/sinks.hpp>
#include <asterism/codelets/cpu/dispatch.hpp>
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

// A stencil's interior starts and ends amid cache lines. Rather than take those ends cell by cell, this covers each
// with one vector that overlaps the aligned ones between them.
template <class T, class Source, Zone Where>
void store_run(T* cells, const Run<Source, Where>& run, std::size_t first, std::size_t count) {
  if constexpr (Where == Zone::Interior && Source::needs_neighbours && std::is_arithmetic_v<T> && sizeof(T) >= 4 &&
                is_repeatable<Source>) {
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

// `out` may be an element-wise input, but no other.
template <class Source>
void map(typename Source::value_type* out, const Source& source, Traffic traffic, std::size_t first, std::size_t last) {
  vectorised(source.grid, [&] {
    const Source local = source; // stores cannot alias a local, so its members stay in registers
    Writer writer(out, source, traffic);
    // Its ends are taken while a patch's lines are still in the first cache.
    const std::size_t line_bytes = local.grid.extent[Source::rank - 1] * sizeof(*out);
    const std::size_t most_lines =
        traffic == Traffic::Cached && line_bytes < patch_bytes ? patch_bytes / (line_bytes + 1) : 1;
    for_each_band(local, first, last, [&](std::size_t begin, std::size_t end) {
      for_each_patch(local, begin, end, most_lines, [&](const auto patch) { store_patch(patch, writer); });
    });
  });
}

// For a strided output, or several.
template <class Sink, class Source>
  requires(!std::is_pointer_v<Sink>)
void map(const Sink& sink, const Source& source, Traffic /*traffic*/, std::size_t first, std::size_t last) {
  vectorised(source.grid, [&] {
    const Source local = source;
    const Sink out = sink;
    for_each_run(local, first, last, [&](const auto run) {
      ASTERISM_INDEPENDENT_ITERATIONS
      for (std::size_t step = 0; step < run.count; ++step) store(out, run.start.flat + step, run[step]);
    });
  });
}

} // namespace asterism::detail::cpu
