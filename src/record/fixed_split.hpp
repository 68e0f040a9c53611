// The split that the user has set, for one call or for all.
#pragma once

#include "src/runtime/machine.hpp"

#include <asterism/detail/call.hpp>

namespace asterism::detail {

// From the call's option, or else from ASTERISM_SPLIT. All 0 if there is neither. Throws if it is no split.
ByKind<double> fixed_shares_of(const Call& call);
// The same, with the option unchecked.
ByKind<double> fixed_shares_of(const CallOptions& options);

} // namespace asterism::detail
