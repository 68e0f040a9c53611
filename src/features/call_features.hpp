// The features of a call, from its skeleton, its arguments and the text of its functions.
#pragma once

#include "perfmodels/features.hpp"

#include <asterism/detail/call.hpp>

#include <variant>

namespace asterism::detail {

using FeaturesOrWhyNot = std::variant<Features, std::string>;

// The call must have been checked, and must still have its containers.
FeaturesOrWhyNot features_of(const Call& call, const Grid& grid);

} // namespace asterism::detail
