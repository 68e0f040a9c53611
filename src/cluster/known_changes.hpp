// Working out what a call does to a container's holdings takes a step for each rank. A loop makes the same changes to
// the same holdings again and again, so they are remembered, and then cost a rank only its own moves.
#pragma once

#include "src/cluster/holdings.hpp"

#include <functional>
#include <set>

namespace asterism::detail {

class KnownChanges {
public:
  // All that a change depends on, apart from the holdings.
  using Key = std::vector<std::size_t>;
  using Change = std::function<void(Holdings&, std::vector<Move>&)>;

  // As change(holdings, moves). All holdings must be the same rank's.
  void apply(const Key& key, const Change& change, Holdings& holdings, std::vector<Move>& moves);

private:
  struct Outcome {
    Holdings holdings;
    std::vector<Move> moves{};
  };

  const Holdings& remember(const Holdings& holdings);

  std::set<Holdings> states_; // which keep their identities in use
  std::map<std::pair<const void*, Key>, Outcome> outcomes_;
  std::size_t weight_ = 0; // in stretches
};

} // namespace asterism::detail
