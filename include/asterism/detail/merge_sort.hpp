// A stable sort by any comparison. A comparison that is no strict weak order gives wrong elements, but stays in bounds.
#pragma once

#include <asterism/detail/radix_sort.hpp>

namespace asterism::detail {

ASTERISM_CONSTANT(size_t, first_run, 8);

ASTERISM_DETAIL_GENERIC((class T, class Before), size_t, sort_first_run,
                        (size_t run, size_t size, Shared<T> items, Before before), {
                          const size_t first = run * first_run;
                          for (size_t next = first + 1; next < min(first + first_run, size); ++next) {
                            const T item = items.data[next];
                            size_t at = next;
                            for (; at > first && before(item, items.data[at - 1]); --at)
                              items.data[at] = items.data[at - 1];
                            items.data[at] = item;
                          }
                          return 0;
                        });

// Runs of `width` are merged in pairs. A thread makes one chunk of the result, and finds by bisection where that starts
// in both runs. Both numbers are powers of two.
ASTERISM_DETAIL_GENERIC((class T, class Before), size_t, merge_chunk,
                        (size_t own, size_t chunk, size_t width, Vec<T> items, Shared<T> merged, Before before), {
                          const size_t first = own * chunk;
                          const size_t start = first & ~(2 * width - 1);
                          const size_t middle = min(start + width, items.size);
                          const size_t end = min(middle + width, items.size);
                          size_t left = first - min(first - start, end - middle);
                          for (size_t high = min(first, middle); left < high;) {
                            const size_t guess = left + (high - left) / 2;
                            if (before(items(middle + first - guess - 1), items(guess))) high = guess;
                            else left = guess + 1;
                          }
                          size_t right = middle + first - left;
                          const size_t last = min(first + chunk, end);
                          for (size_t at = first; at < last; ++at) {
                            const size_t takes_right =
                                left == middle || (right < end && before(items(right), items(left))) ? 1 : 0;
                            merged.data[at] = items(takes_right != 0 ? right : left);
                            right += takes_right;
                            left += 1 - takes_right;
                          }
                          return 0;
                        });

inline namespace ASTERISM_COMPILER_NAMESPACE {

// `before` is a closure.
template <class T, class Before>
void merge_sort(const Steps& steps, const Writable<T>& vector, const Before& before) {
  const std::size_t size = vector.size();
  if (size < 2) return;
  steps.for_each(sort_first_run, indices(divide_up(size, first_run)), size, shared(vector), before);
  DoubleBuffer<T> items = with_a_spare(steps, vector);
  for (std::size_t width = first_run; width < size; width *= 2) {
    const std::size_t chunk = std::min<std::size_t>(2 * width, steps.on_cpu() ? 1024 : 16);
    steps.for_each(merge_chunk, indices(divide_up(size, chunk)), chunk, width, whole(items.current()),
                   shared(items.other()), before);
    items.flip();
  }
  items.finish(steps);
}

} // namespace ASTERISM_COMPILER_NAMESPACE
} // namespace asterism::detail
