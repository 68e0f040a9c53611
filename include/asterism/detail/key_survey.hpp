// One pass that finds how many pairs there are, and between what bounds their integer keys lie.
#pragma once

#include <asterism/detail/key_numbering.hpp>

namespace asterism::detail {

// It rounds up, so that rising numbers seldom have to write.
ASTERISM_DETAIL_GENERIC((class Word), void, raise_bound, (Word number, size_t place, Shared<Word> bounds), {
  for (Word seen = load_acquire(bounds.data + place); seen < number;)
    seen = max(compare_and_swap(bounds.data + place, seen, number | 0xFFFFUL), seen);
});

// The first bound is the complement of the least key.
ASTERISM_DETAIL_GENERIC((class K, class V, class Word), void, survey_pair,
                        (K key, V value, uint64_t sign, size_t position, size_t first, Shared<size_t> counts,
                         Shared<Word> bounds),
                        {
                          (void)value;
                          ++counts.data[position - first];
                          raise_bound(~((uint64_t)key ^ sign), 0, bounds);
                          raise_bound((uint64_t)key ^ sign, 1, bounds);
                        });

struct Survey {
  KeyRange keys; // with a capacity of 0 if they span all numbers
  std::size_t pairs;

  // In place of a hash table for that many keys.
  [[nodiscard]] bool suits_an_array(std::size_t capacity) const {
    return keys.capacity > 0 && keys.capacity <= std::min(2 * pairs + (1 << 17), 64 * capacity);
  }

  // Once there are known to be that many keys.
  [[nodiscard]] bool suits_sorting(std::size_t least_keys) const {
    return keys.capacity > 0 && 64 * least_keys >= pairs;
  }
};

inline namespace ASTERISM_COMPILER_NAMESPACE {

template <class K, class V, class Pairs>
Survey survey_of(const Steps& steps, const Share& share, const Pairs& pairs) {
  const std::uint64_t sign = std::is_signed_v<K> ? std::uint64_t{1} << 63 : 0;
  auto tally = steps.zeros<std::size_t>(tally_size);
  auto counts = steps.zeros<std::size_t>(share.last - share.first);
  auto bounds = steps.zeros<std::uint64_t>(2);
  Call call =
      pairs.call(steps.options(), shared(tally),
                 closure<void(K, V)>(survey_pair, sign, FlatIndex{}, share.first, shared(counts), shared(bounds)));
  call.share = share;
  submit(std::move(call));
  const std::size_t count = steps.fold(Identity{}, std::plus<>{}, counts);
  const auto found = bounds.read();
  return {{~found[0] ^ sign, found[1] - ~found[0] + 1, 0, 0}, count};
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
