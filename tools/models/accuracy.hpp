#pragma once

#include "perfmodels/check.hpp"

#include <string>
#include <vector>

namespace asterism::tools {

// Like "200 runs, half of them predicted within a factor of 1.21, and nine in ten within 1.80". There must be one.
std::string describe_accuracy(const std::vector<detail::Check>& checks, const char* noun);

} // namespace asterism::tools
