// C has no references, so a copy stands for a const one. This finds the arguments for which a copy will not do.
#pragma once

#include "src/portable/brackets.hpp"
#include "src/portable/declarations.hpp"

#include <asterism/detail/definition.hpp>

namespace asterism::detail::portable {

// A variable, or a part of one, which the function might change through a pointer while it refers to it.
struct ReferredArgument {
  // Of the caller's tokens: one, or the three of `c ? a : b`. None if C cannot take its address, as that of `++x`.
  std::vector<TokenRange> parts;
  std::string type, name; // of the parameter
};

// For the call whose parenthesis is at `opening`.
std::vector<ReferredArgument> referred_arguments(const Definition& function, const std::vector<Token>& tokens,
                                                 std::size_t opening, const Declarations& declarations);

} // namespace asterism::detail::portable
