// What a call costs within a batch, on each team of its placement, whether or not that has ever run it.
#pragma once

#include "src/record/signature.hpp"

namespace asterism::detail {

// As CallProfile::seconds. `models` is the signature's forecast.
std::vector<double> call_costs(const Signature& signature, const Situation& models);

} // namespace asterism::detail
