#pragma once

#include <stdexcept>

namespace asterism {

// Misuse of the library, or a machine that cannot do what was asked.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace asterism
