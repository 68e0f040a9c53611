#pragma once

#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/codelets/cpu/stencil.hpp>

namespace asterism::detail::cpu {

// `out` may be an element-wise input, but no other.
template <class Source>
void map(typename Source::value_type* out, const Source& source, std::size_t first, std::size_t last) {
  vectorised([&] {
    const Source local = source; // stores cannot alias a local, so its members stay in registers
    for_each_band(local, first, last, [&](std::size_t begin, std::size_t end) {
      for_each_run(local, begin, end, [out](const auto run) {
        auto* const to = out + run.start.flat;
        ASTERISM_INDEPENDENT_ITERATIONS
        for (std::size_t step = 0; step < run.count; ++step) to[step] = run[step];
      });
    });
  });
}

} // namespace asterism::detail::cpu
