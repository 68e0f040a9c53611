#pragma once

#include <asterism/codelets/common/sinks.hpp>
#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/codelets/cpu/stencil.hpp>
#include <asterism/codelets/cpu/traffic.hpp>

namespace asterism::detail::cpu {

// `out` may be an element-wise input, but no other.
template <class Source>
void map(typename Source::value_type* out, const Source& source, Traffic traffic, std::size_t first, std::size_t last) {
  vectorised(source.grid, [&] {
    const Source local = source; // stores cannot alias a local, so its members stay in registers
    Writer writer(out, source, traffic);
    for_each_band(local, first, last, [&](std::size_t begin, std::size_t end) {
      for_each_run(local, begin, end, [&](const auto run) {
        for (std::size_t done = 0; done < run.count;) {
          const auto room = writer.room_at(run.start.flat + done, run.count - done);
          ASTERISM_INDEPENDENT_ITERATIONS
          for (std::size_t step = 0; step < room.count; ++step) room.cells[step] = run[done + step];
          done += room.count;
        }
      });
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
