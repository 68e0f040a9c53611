// Functions with common names live in `qualified`. Calls find them as ast::name, but argument-dependent lookup does
// not, so it cannot make a call of the program's own function of that name ambiguous.
#pragma once

namespace asterism {
namespace qualified {}
using namespace qualified; // NOLINT(google-build-using-namespace)
} // namespace asterism
