#pragma once

namespace asterism::detail {

// The seconds that the platform model gave for a piece of work, and those that it took.
struct Check {
  double predicted = 0;
  double measured = 0;
};

} // namespace asterism::detail
