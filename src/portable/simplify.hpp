// Rewrites the few forms of C++ that are longer than a token into C, before any name is looked at.
#pragma once

#include "src/portable/tokens.hpp"

namespace asterism::detail::portable {

// Those are static_cast, what assert expands to, and printf's formats.
std::vector<Token> simplify(std::vector<Token> tokens);

} // namespace asterism::detail::portable
