#include "src/portable/references.hpp"

#include "src/portable/lookup.hpp"

#include <algorithm>
#include <regex>

namespace asterism::detail::portable {
namespace {

bool is_an_accessor(const Token& name, const Declarations& declarations) {
  const Declarations::Local* const local = declarations.find(name.text);
  return local != nullptr && !local->reader.empty();
}

// Like `x`, `a[i].b` or `*(p + 1)`.
bool names_a_local_object(const std::vector<Token>& tokens, TokenRange range, const Declarations& declarations) {
  std::size_t at = range.first;
  while (at < range.end && tokens[at].text == "*") ++at;
  if (at >= range.end) return false;
  const bool follows_a_pointer = at > range.first;
  const Token& root = tokens[at];
  if (root.text == "(" || (follows_a_pointer && at + 1 < range.end && tokens[at + 1].text == "(")) {
    const std::size_t opening = root.text == "(" ? at : at + 1;
    const TokenRange inner{opening + 1, closing_bracket(tokens, opening)};
    const bool leaves_locals = is_an_accessor(tokens[inner.first], declarations);
    if (follows_a_pointer ? leaves_locals : !names_a_local_object(tokens, inner, declarations)) return false;
    at = inner.end;
  } else if (!root.qualifier.empty() || declarations.find(root.text) == nullptr || is_an_accessor(root, declarations)) {
    return false;
  }
  for (++at; at < range.end; ++at) {
    if (tokens[at].text == "[") at = closing_bracket(tokens, at);
    else if (tokens[at].text == "." || tokens[at].text == "->") ++at;
    else return false;
  }
  return true;
}

bool assigns(const Token& token) {
  static const std::regex assignment(R"(([-+*/%&|^]|<<|>>)?=)");
  return std::regex_match(token.text, assignment);
}

// What C++ might bind a reference to, where C gives a value: the x of `++x`, `x = y` and `(y, x)`, and each choice of a
// `?:`. Any other expression stands for itself.
std::vector<TokenRange> outcomes_of(const std::vector<Token>& tokens, TokenRange range) {
  range = without_parentheses(tokens, range);
  if (const auto items = split_at(",", tokens, range); items.size() > 1) return outcomes_of(tokens, items.back());
  const std::vector<TokenRange> parts = split_at("?:", tokens, range);
  for (std::size_t at = range.first; at < parts.front().end; ++at) {
    if (tokens[at].text == "(" || tokens[at].text == "[") at = closing_bracket(tokens, at);
    else if (assigns(tokens[at])) return outcomes_of(tokens, {range.first, at});
  }
  if (parts.size() == 1) {
    const bool is_stepped =
        range.first < range.end && (tokens[range.first].text == "++" || tokens[range.first].text == "--");
    return is_stepped ? outcomes_of(tokens, {range.first + 1, range.end}) : parts;
  }
  std::vector<TokenRange> outcomes;
  for (const TokenRange& part : parts)
    if (part.end == range.end || tokens[part.end].text != "?")
      std::ranges::copy(outcomes_of(tokens, part), std::back_inserter(outcomes));
  return outcomes;
}

// No pointer leads to a plain variable whose address the caller never takes. A member might be an array, which needs
// no `&`.
bool may_be_pointed_to(const std::vector<Token>& tokens, TokenRange object) {
  if (object.end != object.first + 1) return true;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at].text != tokens[object.first].text) continue;
    std::size_t before = at - 1;
    while (before > 0 && tokens[before].text == "(") --before;
    if (tokens[before].text == "&" || tokens[at + 1].text == ".") return true;
  }
  return false;
}

bool declares_a_pointer(const std::vector<Token>& tokens, const Definition& user) {
  return std::ranges::any_of(tokens, [&](const Token& token) {
    if (token.text == "*" || (token.text == "[" && user.kind == Definition::Kind::Function)) return true;
    const Definition* const type = token.kind == Token::Kind::Name ? look_up(token, user) : nullptr;
    return type != nullptr && type->kind == Definition::Kind::Struct && declares_a_pointer(tokenize(type->text), *type);
  });
}

std::string spelt(const std::vector<Token>& tokens, TokenRange range) {
  std::string text;
  for (std::size_t at = range.first; at < range.end; ++at) {
    for (const std::string& space : tokens[at].qualifier) text += space + "::";
    text += tokens[at].text + " ";
  }
  return text;
}

} // namespace

std::vector<ReferredArgument> referred_arguments(const Definition& function, const std::vector<Token>& tokens,
                                                 std::size_t opening, const Declarations& declarations) {
  const std::string_view signature = function.signature;
  const bool is_generic = *function.placeholders != 0; // the library's own
  if (is_generic || signature.find('&') == std::string_view::npos) return {};
  const std::vector<Token> head = tokenize(signature.substr(signature.find('@') + 1));
  if (!declares_a_pointer(head, function)) return {};

  const std::vector<TokenRange> parameters = list_from(head, 0);
  const std::vector<TokenRange> arguments = list_from(tokens, opening);
  std::vector<ReferredArgument> referred;
  for (std::size_t index = 0; index < std::min(parameters.size(), arguments.size()); ++index) {
    const auto [first, end] = parameters[index];
    if (end < first + 3 || head[end - 2].text != "&") continue;
    std::vector<TokenRange> parts = split_at("?:", tokens, without_parentheses(tokens, arguments[index]));
    const auto is_local = [&](TokenRange part) { return names_a_local_object(tokens, part, declarations); };
    if (parts.size() == 1 ? is_local(parts[0]) : parts.size() == 3 && is_local(parts[1]) && is_local(parts[2]))
      referred.push_back({std::move(parts), spelt(head, {first, end - 2}), head[end - 1].text});
    else if (const auto outcomes = outcomes_of(tokens, arguments[index]);
             std::ranges::all_of(outcomes, is_local) &&
             std::ranges::any_of(outcomes, [&](TokenRange object) { return may_be_pointed_to(tokens, object); }))
      referred.push_back({{}, "", head[end - 1].text});
  }
  return referred;
}

} // namespace asterism::detail::portable
