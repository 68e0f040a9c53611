// Finds places: those at which something holds, and those of values in a rising sequence.
#pragma once

#include <asterism/detail/marks.hpp>

namespace asterism::detail {

// The number of values that are less.
ASTERISM_FUNCTION(size_t, rank_among, (size_t value, Vec<size_t> rising), {
  size_t low = 0;
  size_t high = rising.size;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (rising(middle) < value) low = middle + 1;
    else high = middle;
  }
  return low;
});

ASTERISM_DETAIL_GENERIC((class Holds), uint32_t, mask_of_block, (size_t block, size_t count, Holds holds), {
  uint32_t mask = 0;
  if (32 * block + 32 <= count)
    for (uint32_t bit = 0; bit < 32; ++bit) mask |= (holds(32 * block + bit) ? 1U : 0U) << bit;
  else
    for (uint32_t bit = 0; 32 * block + bit < count; ++bit) mask |= (holds(32 * block + bit) ? 1U : 0U) << bit;
  return mask;
});

ASTERISM_FUNCTION(uint32_t, bits_set, (uint32_t mask), {
  mask -= mask >> 1 & 0x55555555U;
  mask = (mask & 0x33333333U) + (mask >> 2 & 0x33333333U);
  return ((mask + (mask >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
});

ASTERISM_FUNCTION(size_t, list_places, (size_t block, uint32_t mask, size_t before, Shared<size_t> places), {
  for (; mask != 0; mask &= mask - 1) places.data[before++] = 32 * block + bits_set((mask - 1) & ~mask);
  return 0;
});

inline namespace ASTERISM_COMPILER_NAMESPACE {

// The indices below `count` for which holds(index, arguments...), rising. It waits for their number.
template <class Holds, class... Arguments>
Vector<std::size_t> places_where(const Steps& steps, std::size_t count, const Holds& holds,
                                 const Arguments&... arguments) {
  if (!steps.on_cpu())
    return Marks(steps, count, closure<bool(std::size_t)>(holds, arguments...)).template kept<std::size_t>(Identity{});
  // The last is empty, and so takes the total.
  const std::size_t blocks = divide_up(count, 32) + 1;
  const auto masks = steps.made<std::uint32_t>(blocks, mask_of_block, indices(blocks), count,
                                               closure<bool(std::size_t)>(holds, arguments...));
  auto before = steps.made<std::size_t>(blocks, bits_set, masks);
  steps.accumulate(before);
  const std::size_t found = steps.last_of(before);
  auto places = steps.buffer<std::size_t>(found);
  if (found > 0) steps.for_each(list_places, indices(blocks), masks, before, shared(places));
  return places;
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
