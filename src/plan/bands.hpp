// How CPUs fuse successive calls: they run all of them over one band of elements, while that is in the cache, before
// they go on to the next band. It reads no clock and knows nothing of StarPU.
//
// A call that needs its neighbours' results runs some elements behind the call that makes them. That is its lag. So in
// a first phase each part of the index space leaves out, at each border with another part, as many elements of a call
// as that call's lag. In a second phase the borders are filled in. Within a phase nothing waits for anything.
#pragma once

#include "src/plan/batch_situation.hpp"

#include <string_view>

namespace asterism::detail {

// Successive calls with the same number of elements.
struct FusedCalls {
  enum class Phase { WithinParts, AtBorders };

  struct Member {
    std::size_t lag = 0;
    bool shares_its_output = false; // with another member, so it must be written through the cache
  };

  // Calls visit(call, first, last) for the elements of a part, or of the border before it, in an order that is safe.
  void sweep(Phase phase, std::size_t part,
             const std::function<void(std::size_t call, std::size_t first, std::size_t last)>& visit) const;

  [[nodiscard]] std::size_t parts() const { return borders.size() - 1; }
  [[nodiscard]] std::size_t end_call() const { return first_call + members.size(); }

  std::size_t first_call = 0;
  std::vector<Member> members{};
  std::size_t longest_lag = 0;
  std::size_t band = 0;
  Cut borders{};
  bool wraps = false; // the two ends of the index space meet in a border too
};

struct Fusion {
  std::vector<FusedCalls> groups;
  // For each call, why it is not fused with the one before. Empty if it is, and for the first.
  std::vector<std::string_view> obstacles;
};

// `parts` is how many each profile's calls would have on their own.
Fusion fuse_by_bands(const BatchSituation& situation, const std::vector<std::size_t>& parts);

} // namespace asterism::detail
