#pragma once

#include <cstddef>
#include <vector>

// f(0), ..., f(count - 1): the plain loop that a skeleton is compared with.
template <class F>
auto tabulate(std::size_t count, const F& f) {
  std::vector<std::remove_cvref_t<decltype(f(count))>> values(count);
  for (std::size_t index = 0; index < count; ++index) values[index] = f(index);
  return values;
}
