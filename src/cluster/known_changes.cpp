#include "src/cluster/known_changes.hpp"

namespace asterism::detail {
namespace {

// A stretch takes some 100 bytes. A loop has a few states for each container, of up to three stretches a rank.
constexpr std::size_t most_weight_for_each_rank = 2048;
constexpr std::size_t weight_of_an_outcome = 4;

} // namespace

const Holdings& KnownChanges::remember(const Holdings& holdings) {
  const auto [state, is_new] = states_.insert(holdings);
  if (is_new) weight_ += holdings.stretches();
  return *state;
}

void KnownChanges::apply(const Key& key, const Change& change, Holdings& holdings, std::vector<Move>& moves) {
  auto known = outcomes_.find({holdings.identity(), key});
  if (known == outcomes_.end()) {
    if (weight_ > most_weight_for_each_rank * holdings.ranks()) *this = {};
    holdings = remember(holdings);
    known = outcomes_.find({holdings.identity(), key});
  }
  if (known == outcomes_.end()) {
    Outcome outcome{holdings};
    change(outcome.holdings, outcome.moves);
    outcome.holdings = remember(outcome.holdings);
    weight_ += weight_of_an_outcome + outcome.moves.size();
    known = outcomes_.emplace(std::pair(holdings.identity(), key), std::move(outcome)).first;
  }
  holdings = known->second.holdings;
  moves.insert(moves.end(), known->second.moves.begin(), known->second.moves.end());
}

} // namespace asterism::detail
