// Prepares the grains and the paces of a call that the dealer shares out as it runs. `seconds` is the call's estimate.
#pragma once

#include "schedulers/draft.hpp"

namespace asterism::detail {

bool is_worth_dealing(const Draft& draft, double seconds);

// For a function of which nothing is known, for one with a history, and for one that is only predicted.
void deal_probes(Draft& draft);
void deal_shares(Draft& draft, const Borders& borders, std::optional<std::size_t> tried, double seconds);
void deal_predicted_shares(Draft& draft, const Borders& borders, double seconds);

} // namespace asterism::detail
