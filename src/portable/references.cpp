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

bool is_a_step(const Token& token) { return token.text == "++" || token.text == "--"; }

// Whether it has nothing but subscripts and members.
bool only_selects(const std::vector<Token>& tokens, TokenRange range) {
  for (std::size_t at = range.first; at < range.end; ++at) {
    if (tokens[at].text == "[") at = closing_bracket(tokens, at);
    else if (tokens[at].text == "." || tokens[at].text == "->") ++at;
    else return false;
  }
  return true;
}

// Whether a pointer's expression starts from an accessor or from a constant array.
bool leaves_locals(const std::vector<Token>& tokens, TokenRange pointer, const Declarations& declarations) {
  const Token& root = tokens[pointer.first];
  const bool is_a_call = pointer.first + 1 < pointer.end && tokens[pointer.first + 1].text == "(";
  return is_an_accessor(root, declarations) ||
         (root.kind == Token::Kind::Name && declarations.find(root.text) == nullptr && !is_a_call);
}

// Like `x`, `a[i].b`, `*p++` or `f(p)[1]`.
bool names_a_local_object(const std::vector<Token>& tokens, TokenRange range, const Declarations& declarations) {
  const bool has_a_star = range.first < range.end && tokens[range.first].text == "*";
  std::size_t at = range.first;
  while (has_a_star && at < range.end && (tokens[at].text == "*" || is_a_step(tokens[at]))) ++at;
  if (has_a_star && is_a_step(tokens[range.end - 1])) --range.end;
  if (at >= range.end || is_an_accessor(tokens[at], declarations)) return false;
  const Token& root = tokens[at];
  const bool is_a_call = root.kind == Token::Kind::Name && at + 1 < range.end && tokens[at + 1].text == "(";
  if (root.text != "(" && !is_a_call)
    return root.qualifier.empty() && declarations.find(root.text) != nullptr &&
           only_selects(tokens, {at + 1, range.end});

  const std::size_t opening = is_a_call ? at + 1 : at;
  const TokenRange inner{opening + 1, closing_bracket(tokens, opening)};
  const TokenRange rest{inner.end + 1, range.end};
  if (!only_selects(tokens, rest)) return false;
  if (has_a_star || (rest.first < rest.end && tokens[rest.first].text != "."))
    return is_a_call || !leaves_locals(tokens, inner, declarations);
  return !is_a_call && names_a_local_object(tokens, inner, declarations);
}

// A constant or an accessor's element, or a part of one.
bool names_another_object(const std::vector<Token>& tokens, TokenRange range, const Declarations& declarations) {
  if (range.first == range.end || tokens[range.first].kind != Token::Kind::Name) return false;
  std::size_t at = range.first + 1;
  if (is_an_accessor(tokens[range.first], declarations) && at < range.end && tokens[at].text == "(")
    at = closing_bracket(tokens, at) + 1;
  return only_selects(tokens, {at, range.end});
}

bool assigns(const Token& token) {
  static const std::regex assignment(R"(([-+*/%&|^]|<<|>>)?=)");
  return std::regex_match(token.text, assignment);
}

// What C++ might bind a reference to, where C gives a value: the x of `++x`, `x = y` and `(y, x)`, and each choice of a
// `?:`, also for a member of it. Any other expression stands for itself.
std::vector<TokenRange> outcomes_of(const std::vector<Token>& tokens, TokenRange range) {
  range = without_parentheses(tokens, range);
  if (const auto items = split_at(",", tokens, range); items.size() > 1) return outcomes_of(tokens, items.back());
  std::vector<TokenRange> parts = split_at("?:", tokens, range);
  for (std::size_t at = range.first; at < parts.front().end; ++at) {
    if (tokens[at].text == "(" || tokens[at].text == "[") at = closing_bracket(tokens, at);
    else if (assigns(tokens[at])) return outcomes_of(tokens, {range.first, at});
  }
  if (range.first == range.end) return parts;
  if (const std::size_t end = closing_bracket(tokens, range.first) + 1;
      end < range.end && tokens[end].text == "." && only_selects(tokens, {end, range.end}))
    return outcomes_of(tokens, {range.first, end});
  if (parts.size() == 1)
    return is_a_step(tokens[range.first]) ? outcomes_of(tokens, {range.first + 1, range.end}) : parts;
  std::vector<TokenRange> outcomes;
  for (const TokenRange& part : parts)
    if (part.end == range.end || tokens[part.end].text != "?")
      std::ranges::copy(outcomes_of(tokens, part), std::back_inserter(outcomes));
  return outcomes;
}

// No pointer leads to a plain variable whose address the caller never takes. A member might be an array, which needs
// no `&`.
bool may_be_pointed_to(const std::vector<Token>& tokens, TokenRange object, const Declarations& declarations) {
  if (object.end != object.first + 1) return true;
  const auto ends_an_operand = [&](const Token& token) {
    return token.kind == Token::Kind::Literal || token.text == "]" || declarations.find(token.text) != nullptr;
  };
  for (std::size_t at = 2; at + 1 < tokens.size(); ++at) {
    if (tokens[at].text != tokens[object.first].text) continue;
    std::size_t before = at - 1;
    while (before > 1 && tokens[before].text == "(") --before;
    if ((tokens[before].text == "&" && !ends_an_operand(tokens[before - 1])) || tokens[at + 1].text == ".") return true;
  }
  return false;
}

// Whether C++ binds a reference to an object, which a pointer might change meanwhile.
bool may_change(const std::vector<Token>& tokens, TokenRange argument, const Declarations& declarations) {
  bool is_pointed_to = false;
  for (const TokenRange& outcome : outcomes_of(tokens, argument)) {
    if (names_a_local_object(tokens, outcome, declarations))
      is_pointed_to |= may_be_pointed_to(tokens, outcome, declarations);
    else if (!names_another_object(tokens, outcome, declarations)) return false;
  }
  return is_pointed_to;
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
    else if (may_change(tokens, arguments[index], declarations)) referred.push_back({{}, "", head[end - 1].text});
  }
  return referred;
}

} // namespace asterism::detail::portable
