// Brings equal keys together, in their first order, and folds their values.
#pragma once

#include <asterism/detail/steps.hpp>

namespace asterism::detail {

// One pass of a radix sort, in which each thread takes a chunk of the keys.
ASTERISM_STRUCT(SortPass, { size_t chunk, chunks, shift; });

ASTERISM_FUNCTION(size_t, count_digits, (size_t own, SortPass pass, Vec<uint64_t> keys, Shared<size_t> counts), {
  uint32_t count[256];
  for (size_t digit = 0; digit < 256; ++digit) count[digit] = 0;
  const size_t end = min((own + 1) * pass.chunk, keys.size);
  for (size_t at = own * pass.chunk; at < end; ++at) ++count[keys(at) >> pass.shift & 255];
  for (size_t digit = 0; digit < 256; ++digit) counts.data[digit * pass.chunks + own] = count[digit];
  return 0;
});

ASTERISM_FUNCTION(size_t, move_by_digit,
                  (size_t own, SortPass pass, Vec<size_t> starts, Vec<uint64_t> keys, Vec<size_t> order,
                   Shared<uint64_t> new_keys, Shared<size_t> new_order),
                  {
                    size_t next[256];
                    for (size_t digit = 0; digit < 256; ++digit) next[digit] = starts(digit * pass.chunks + own);
                    const size_t end = min((own + 1) * pass.chunk, keys.size);
                    for (size_t at = own * pass.chunk; at < end; ++at) {
                      const size_t to = next[keys(at) >> pass.shift & 255]++;
                      new_keys.data[to] = keys(at);
                      new_order.data[to] = order(at);
                    }
                    return 0;
                  });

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
template <std::same_as<Steps> TeamModel>
Vector<std::size_t> sort_keys(const TeamModel& steps, Vector<std::uint64_t>& keys, std::size_t low_bit,
                              std::size_t high_bit) {
  const std::size_t count = keys.size();
  auto order = steps.template made<std::size_t>(count, Identity{}, indices(count));
  if (count < 2 || low_bit >= high_bit) return order;
  const std::size_t chunk = std::max<std::size_t>(512, divide_up(count, steps.on_cpu() ? 255 : 32767));
  const std::size_t chunks = divide_up(count, chunk);
  auto starts = steps.template zeros<std::size_t>(256 * chunks);
  auto new_keys = steps.template zeros<std::uint64_t>(count);
  auto new_order = steps.template zeros<std::size_t>(count);
  for (SortPass pass{chunk, chunks, low_bit}; pass.shift < high_bit; pass.shift += 8) {
    steps.for_each(count_digits, indices(chunks), pass, whole(keys), shared(starts));
    steps.accumulate(starts);
    steps.for_each(move_by_digit, indices(chunks), pass, whole(starts), whole(keys), whole(order), shared(new_keys),
                   shared(new_order));
    keys.swap(new_keys);
    order.swap(new_order);
  }
  return order;
}

// The first value of each run of equal keys becomes its total. The tree depends on the run's length alone.
template <class V, class Op>
void fold_runs(const Steps& steps, const Vector<std::uint64_t>& keys, Vector<V>& values, const Op& op) {
  auto starts = steps.made<std::size_t>(keys.size(), place_if_start, indices(keys.size()), whole(keys));
  steps.carry_maximum(starts);
  for (std::size_t stride = 1; stride < keys.size(); stride *= 256)
    steps.for_each(fold_ahead, indices(keys.size()), whole(starts), stride, shared(values), closure<V(V, V)>(op));
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
