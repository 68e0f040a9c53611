// Makes a sort across ranks of a sort within one. Each rank sorts its stretch, the ranks trade elements at keys that
// they choose from samples, and each sorts what it then has.
#pragma once

#include <asterism/detail/binding.hpp>
#include <asterism/detail/stretches.hpp>

namespace asterism::detail {

// `sort` takes slices of the columns, and is stable. It puts the keys in the order of `precedes`.
template <class Precedes, class Sort, class K, class... V>
Stretches sample_sort(const char* what, const Precedes& precedes, Stretches::Ties ties, const Sort& sort,
                      const Writable<K>& keys, const Writable<V>&... values) {
  Stretches stretches(what, selection_of(keys));
  const std::array columns{selection_of(keys), selection_of(values)...};
  const auto sort_own = [&] {
    const Alone alone;
    sort(stretches.own(keys), stretches.own(values)...);
  };
  for (const Selection& column : columns) stretches.hand_over(column);
  sort_own();
  if (!is_collective() || keys.empty()) return stretches;
  stretches.regroup_in_order(
      [&](const void* a, const void* b) -> bool { return precedes(from_bytes<K>(a), from_bytes<K>(b)); }, ties,
      columns);
  sort_own();
  return stretches;
}

} // namespace asterism::detail
