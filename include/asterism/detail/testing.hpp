// Lets tests reach cuts and placements that the planner would not choose for small inputs.
#pragma once

#include <cstddef>

namespace asterism::detail {

struct ForcedCut {
  std::size_t elements_per_task = 0; // 0 leaves the cut to the planner
  bool deal_to_kinds = false;        // the kinds of worker take the tasks in turn, whatever the policy would do
  bool past_the_cache = false;       // CPUs write as they would to a very large output
  bool as_grains = false;            // the tasks are the grains of a call that is dealt out as it runs, if it can be
  std::size_t kernel_variant = 0;    // 0 leaves the choice to the measurements
  std::size_t least_lanes = 0;       // if not 0, calls that can be batched are, and CPUs cut each into so many parts
  std::size_t core_cache_bytes = 0;  // if not 0, calls on any data are fused. CPUs assume a cache of that size
};

// Holds for the calls that this thread makes from now on.
void force_cut(const ForcedCut& cut);

} // namespace asterism::detail
