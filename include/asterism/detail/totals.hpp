// Totals that many threads fold values into. Beside each is a flag: 0 while it is empty, odd while a thread is writing
// it, and otherwise a count of such writes. An operator never runs under that lock, since it may throw.
#pragma once

#include <asterism/detail/steps.hpp>

namespace asterism::detail {

ASTERISM_DETAIL_GENERIC((class V, class Op), void, fold_alone,
                        (size_t at, V value, Shared<uint32_t> flags, Shared<V> totals, Op op), {
                          if (flags.data[at] != 0) {
                            totals.data[at] = op(totals.data[at], value);
                          } else {
                            totals.data[at] = value;
                            flags.data[at] = 2;
                          }
                        });

ASTERISM_DETAIL_GENERIC((class V, class Op), void, fold_among_others,
                        (size_t at, V value, Shared<uint32_t> flags, Shared<V> totals, Op op), {
                          for (bool is_done = false; !is_done;) {
                            const uint32_t seen = load_acquire(flags.data + at);
                            if (seen % 2 != 0) continue;
                            V next = value;
                            if (seen != 0) {
                              V old = value;
                              load_fresh(&old, totals.data + at);
                              if (sizeof(V) == 4 || sizeof(V) == 8) {
                                do next = op(old, value);
                                while (!swap_if_same(totals.data + at, &old, &next));
                                return;
                              }
                              if (!is_still(flags.data + at, seen)) continue;
                              next = op(old, value);
                            }
                            if (compare_and_swap(flags.data + at, seen, seen + 1) == seen) {
                              totals.data[at] = next;
                              store_release(flags.data + at, max(seen + 2, 2U));
                              is_done = true;
                            }
                          }
                        });

} // namespace asterism::detail
