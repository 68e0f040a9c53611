// What the models expect of a call on each team: from its history, or else from the platform model.
#pragma once

#include "src/record/signature.hpp"

namespace asterism::detail {

// The teams of the signature's placement, in a situation that has no data yet. Those without a history all get a
// predicted curve, or none does. Needs the submission mutex.
Situation forecast(const Signature& signature, CallerId job);

} // namespace asterism::detail
