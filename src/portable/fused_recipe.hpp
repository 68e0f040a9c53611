// Calls that one kernel runs at each position. They are maps, and the last may be a fold to one value. Their
// extents, radii and edge modes are constants in that kernel, so even one call on its own may gain from it.
#pragma once

#include "src/portable/data_flow.hpp"

#include <asterism/detail/recipe.hpp>

namespace asterism::detail::portable {

struct FusedRecipe {
  struct Member {
    const Recipe* recipe;
    Grid grid;
    std::vector<Layout> layouts; // of its arguments
  };

  FusedRecipe(std::vector<Member> calls, DataFlow their_flow, bool fold_is_commutative);

  std::vector<Member> members;
  DataFlow flow;
  bool is_commutative;
  std::size_t widest_element = 1; // of those that it stores
  // These two are of the one call that would need the same kernels: it has all members' inputs, and all their margins.
  Recipe outline;
  Grid grid;
};

} // namespace asterism::detail::portable
