// The steps in which every rank hears from every other. The headers use some, which asterism/detail/ranks.hpp declares.
#pragma once

#include <asterism/detail/ranks.hpp>

namespace asterism::detail {

// Returns when all ranks have come to it, and none has a message under way.
void meet(const char* what);

// Every rank says how much it has for each. This gives how much each has for this one, and what each gets in all.
struct Arrivals {
  std::vector<std::size_t> from_ranks, of_ranks;
};
Arrivals arrivals_for(const char* what, const std::vector<std::size_t>& counts);

} // namespace asterism::detail
