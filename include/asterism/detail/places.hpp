// Finds places: those at which something holds, and those of values in a rising sequence.
#pragma once

#include <asterism/detail/steps.hpp>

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

// A thread takes 1 bit or all 32 of a mask.
ASTERISM_FUNCTION(size_t, list_places,
                  (size_t own, uint32_t bits, Vec<uint32_t> masks, Vec<size_t> before, Shared<size_t> places), {
                    const size_t block = own * bits / 32;
                    const uint32_t first = 1U << own * bits % 32;
                    size_t to = before(block) + bits_set(masks(block) & (first - 1));
                    for (uint32_t mask = bits == 1 ? masks(block) & first : masks(block); mask != 0; mask &= mask - 1)
                      places.data[to++] = 32 * block + bits_set((mask - 1) & ~mask);
                    return 0;
                  });

inline namespace ASTERISM_COMPILER_NAMESPACE {

// The indices below `count` for which holds(index, arguments...), rising. It waits for their number.
template <class Holds, class... Arguments>
Vector<std::size_t> places_where(const Steps& steps, std::size_t count, const Holds& holds,
                                 const Arguments&... arguments) {
  // The last is empty, and so takes the total.
  const std::size_t blocks = divide_up(count, 32) + 1;
  const auto masks = steps.made<std::uint32_t>(blocks, mask_of_block, indices(blocks), count,
                                               closure<bool(std::size_t)>(holds, arguments...));
  auto before = steps.made<std::size_t>(blocks, bits_set, masks);
  steps.accumulate(before);
  auto places = steps.zeros<std::size_t>(steps.last_of(before));
  // A GPU's neighbouring threads should write neighbouring places.
  const std::uint32_t bits = !steps.on_cpu() && places.size() > count / 4 ? 1 : 32;
  if (!places.empty())
    steps.for_each(list_places, indices(blocks * 32 / bits), bits, whole(masks), whole(before), shared(places));
  return places;
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
