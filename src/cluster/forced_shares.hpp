// For tests, which choose the ranks' shares themselves.
#pragma once

#include <functional>
#include <vector>

namespace asterism::detail {

// It is asked at each call that ranks share, and gives their new shares or none.
using ForcedShares = std::function<std::vector<double>()>;

// An empty function leaves the choice to the library again. Returns the earlier one.
ForcedShares force_shares(ForcedShares shares);

} // namespace asterism::detail
