// Finds matching brackets among tokens, and the lists within them.
#pragma once

#include "src/portable/tokens.hpp"

namespace asterism::detail::portable {

struct TokenRange {
  std::size_t first, end;
};

inline auto position(std::vector<Token>& tokens, std::size_t index) {
  return tokens.begin() + static_cast<std::ptrdiff_t>(index);
}

// The index of the bracket that closes the one at `opening`, or else the number of tokens.
std::size_t closing_bracket(const std::vector<Token>& tokens, std::size_t opening);

// The parts of a range between those of its `separators` that are within no brackets.
std::vector<TokenRange> split_at(std::string_view separators, const std::vector<Token>& tokens, TokenRange range);

// The items between the commas of the list whose bracket is at `opening`.
std::vector<TokenRange> list_from(const std::vector<Token>& tokens, std::size_t opening);

TokenRange without_parentheses(const std::vector<Token>& tokens, TokenRange range);

} // namespace asterism::detail::portable
