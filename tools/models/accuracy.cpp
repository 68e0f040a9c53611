#include "tools/models/accuracy.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace asterism::tools {

std::string describe_accuracy(const std::vector<detail::Check>& checks, const char* noun) {
  std::vector<double> factors(checks.size());
  std::ranges::transform(checks, factors.begin(), [](const detail::Check& check) {
    return std::max(check.predicted / check.measured, check.measured / check.predicted);
  });
  std::ranges::sort(factors);
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << checks.size() << ' ' << noun
       << ", half of them predicted within a factor of " << factors[factors.size() / 2] << ", and nine in ten within "
       << factors[factors.size() * 9 / 10];
  return text.str();
}

} // namespace asterism::tools
