// The library's side of the checking mode. See codelets/common/checks.hpp.
#pragma once

#include <asterism/error.hpp>

namespace asterism::detail {

// It does not yet name the call.
class BadRead : public Error {
public:
  using Error::Error;
};

bool is_checking();

} // namespace asterism::detail
