// Brings equal keys together, in their first order, and folds their values.
#pragma once

#include <asterism/detail/radix_sort.hpp>

namespace asterism::detail {

ASTERISM_FUNCTION(bool, starts_run, (size_t at, Vec<uint64_t> keys), { return at == 0 || keys(at - 1) != keys(at); });
ASTERISM_FUNCTION(size_t, place_if_start, (size_t at, Vec<uint64_t> keys), { return starts_run(at, keys) ? at : 0; });

// Every 256th of the values that are `stride` apart in a run takes in those after it.
ASTERISM_DETAIL_GENERIC((class V, class Op), size_t, fold_ahead,
                        (size_t at, Vec<size_t> starts, size_t stride, Shared<V> values, Op op), {
                          if (((at - starts(at)) & (256 * stride - 1)) != 0) return 0;
                          const size_t end = min(at + 256 * stride, starts.size);
                          for (size_t next = at + stride; next < end && starts(next) == starts(at); next += stride)
                            values.data[at] = op(values.data[at], values.data[next]);
                          return 0;
                        });

inline namespace ASTERISM_COMPILER_NAMESPACE {

// Sorts by the bits [low_bit, high_bit), and gives the place that each key had.
template <class Word>
Vector<std::size_t> sort_keys(const Steps& steps, const Writable<Word>& keys, std::size_t low_bit,
                              std::size_t high_bit) {
  auto order = steps.made<std::size_t>(keys.size(), Identity{}, indices(keys.size()));
  sort_by_bits(steps, keys, low_bit, high_bit, flat(order));
  return order;
}

// The same with a value for each key.
template <class Word, class V>
void sort_pairs(const Steps& steps, const Writable<Word>& keys, std::size_t low_bit, std::size_t high_bit,
                const Writable<V>& values) {
  if constexpr (is_native_number<V>) sort_by_bits(steps, keys, low_bit, high_bit, viewed_as<UnsignedLike<V>>(values));
  else steps.map(Identity{}, values, steps.gathered(sort_keys(steps, keys, low_bit, high_bit), values));
}

// The first value of each run of equal keys becomes its total. The tree depends on the run's length alone.
template <class V, class Op>
void fold_runs(const Steps& steps, const Writable<std::uint64_t>& keys, const Writable<V>& values, const Op& op) {
  auto starts = steps.made<std::size_t>(keys.size(), place_if_start, indices(keys.size()), whole(keys));
  steps.carry_maximum(starts);
  for (std::size_t stride = 1; stride < keys.size(); stride *= 256)
    steps.for_each(fold_ahead, indices(keys.size()), whole(starts), stride, shared(values), closure<V(V, V)>(op));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
