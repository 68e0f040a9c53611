#pragma once

#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/codelets/cpu/stencil.hpp>
#include <asterism/codelets/cpu/traffic.hpp>

namespace asterism::detail::cpu {

// `out` may be an element-wise input, but no other.
template <class Source>
void map(typename Source::value_type* out, const Source& source, Traffic traffic, std::size_t first, std::size_t last) {
  vectorised([&] {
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

} // namespace asterism::detail::cpu
