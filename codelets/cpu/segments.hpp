// The operator must be associative. It sees real operands only, in order.
#pragma once

#include <asterism/codelets/common/segments.hpp>
#include <asterism/codelets/cpu/dispatch.hpp>
#include <asterism/codelets/cpu/traffic.hpp>

namespace asterism::detail::cpu {

template <class Segments>
void fold_segments(const Segments& segments, std::size_t first, std::size_t last) {
  constexpr std::size_t fetched_at_once = 16;
  // A longer row is the hardware's to fetch.
  constexpr std::size_t most_fetched = 256;
  // Gathers gain nothing from wider registers.
  run_unfused([&] {
    const Segments local = segments;
    for (std::size_t row = first, fetched = 0; row < last; ++row) {
      const std::size_t end = local.offsets[row + 1];
      if (!Segments::ends_at_first && local.wanted(row))
        for (fetched = std::max(fetched, end - std::min(end - local.offsets[row], most_fetched)); fetched < end;
             fetched += fetched_at_once)
          prefetch(local.source, fetched, fetched_at_once);
      local.fold_row(row);
    }
  });
}

} // namespace asterism::detail::cpu
