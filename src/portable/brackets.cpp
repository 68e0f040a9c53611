#include "src/portable/brackets.hpp"

namespace asterism::detail::portable {

std::size_t closing_bracket(const std::vector<Token>& tokens, std::size_t opening) {
  constexpr std::string_view openers = "([<{";
  constexpr std::string_view closers = ")]>}";
  if (opening >= tokens.size() || tokens[opening].text.size() != 1) return tokens.size();
  const std::size_t kind = openers.find(tokens[opening].text);
  if (kind == std::string_view::npos) return tokens.size();
  std::size_t closing = opening;
  for (int depth = 1; depth > 0 && ++closing < tokens.size();) {
    if (tokens[closing].text == openers.substr(kind, 1)) ++depth;
    if (tokens[closing].text == closers.substr(kind, 1)) --depth;
  }
  return closing;
}

std::vector<TokenRange> split_at(std::string_view separators, const std::vector<Token>& tokens, TokenRange range) {
  std::vector<TokenRange> parts{range};
  for (std::size_t at = range.first; at < range.end; ++at) {
    const std::string& text = tokens[at].text;
    if (text == "(" || text == "[" || text == "{") at = closing_bracket(tokens, at);
    else if (text.size() == 1 && separators.find(text) != std::string_view::npos) {
      parts.back().end = at;
      parts.push_back({at + 1, range.end});
    }
  }
  return parts;
}

std::vector<TokenRange> list_from(const std::vector<Token>& tokens, std::size_t opening) {
  return split_at(",", tokens, {opening + 1, closing_bracket(tokens, opening)});
}

TokenRange without_parentheses(const std::vector<Token>& tokens, TokenRange range) {
  while (range.first < range.end && tokens[range.first].text == "(" &&
         closing_bracket(tokens, range.first) + 1 == range.end)
    range = {range.first + 1, range.end - 1};
  return range;
}

} // namespace asterism::detail::portable
