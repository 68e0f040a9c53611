// Chooses each team's share of a call.
#pragma once

#include "schedulers/estimates.hpp"

namespace asterism::detail {

struct Shares {
  Borders borders;
  double debt = 0; // what the call's containers carry afterwards
};

// Among the teams that have a model, of which there must be one. `previous` may be empty.
//
// Data moves for the sake of later calls once the time that it has lost by staying equals the cost of moving. However
// many calls follow, that loses at most the cost of one move.
Shares choose_shares(const Situation& situation, const Estimates& estimates, const Borders& previous);

struct Pinning {
  bool is_due = false;
  double debt = 0;
};

// Pinning is paid off like a move. This accounts for the calls between two weighings, which each take `seconds` in the
// long run without it.
Pinning weigh_pinning(const Situation& situation, double seconds);

Borders all_to(const Situation& situation, std::size_t team);

// In proportion to the teams' fixed shares.
Borders fixed_borders(const Situation& situation);

// The time that calls have lost because these inputs stayed where they are.
double debt_of(std::span<const Datum> data);

} // namespace asterism::detail
