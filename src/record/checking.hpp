// The library's side of the checking mode. See codelets/common/checks.hpp.
#pragma once

namespace asterism::detail {

bool is_checking();

} // namespace asterism::detail
