// The ASTERISM_* variables of the environment.
#pragma once

#include <optional>
#include <string>

namespace asterism::detail {

// Empty if it is not set.
std::string variable(const char* name);

// `wanted` completes "it must be".
[[noreturn]] void refuse_variable(const char* name, const std::string& wanted);

// Warns once of each name that means nothing, and throws if one that has a few choices has none of them.
void check_variables();

std::optional<double> given_rank_share();

} // namespace asterism::detail
