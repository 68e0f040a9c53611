#include "src/portable/tokens.hpp"

#include <algorithm>
#include <array>

namespace asterism::detail::portable {
namespace {

using namespace std::string_view_literals;
using Kind = Token::Kind;

constexpr std::array type_keywords{"bool"sv,  "char"sv,   "short"sv,  "int"sv,      "long"sv,
                                   "float"sv, "double"sv, "signed"sv, "unsigned"sv, "void"sv};
constexpr std::array other_keywords{"break"sv,   "case"sv,   "const"sv,    "continue"sv, "default"sv, "do"sv,
                                    "else"sv,    "enum"sv,   "false"sv,    "for"sv,      "goto"sv,    "if"sv,
                                    "return"sv,  "sizeof"sv, "static"sv,   "struct"sv,   "switch"sv,  "true"sv,
                                    "typedef"sv, "union"sv,  "volatile"sv, "while"sv};
// Longest first.
constexpr std::array long_punctuation{"<<="sv, ">>="sv, "::"sv, "->"sv, "++"sv, "--"sv, "<<"sv, ">>"sv,
                                      "<="sv,  ">="sv,  "=="sv, "!="sv, "&&"sv, "||"sv, "+="sv, "-="sv,
                                      "*="sv,  "/="sv,  "%="sv, "&="sv, "|="sv, "^="sv};
constexpr std::array<std::array<std::string_view, 2>, 4> synonyms{
    {{"constexpr", "const"}, {"and", "&&"}, {"or", "||"}, {"not", "!"}}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The locale must have no say. Bytes past ASCII, and the backslash that spells them, are parts of names.
bool is_name_part(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '\\' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::size_t name_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_part) - text.begin());
}

std::size_t number_length(std::string_view text) {
  std::size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool is_exponent_sign = (c == '+' || c == '-') && "eEpP"sv.find(text[length - 1]) != std::string_view::npos;
    if (!is_name_part(c) && c != '.' && c != '\'' && !is_exponent_sign) break;
  }
  return length;
}

std::size_t quoted_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != text[0]) length += text[length] == '\\' ? 2U : 1U;
  return std::min(length + 1, text.size());
}

// OpenCL has no digit separators, its long has 64 bits, and its long long and long double are reserved.
Token number_token(std::string_view text) {
  std::string number(text);
  std::erase(number, '\'');
  for (const std::string_view suffix : {"ll"sv, "LL"sv})
    if (const std::size_t at = number.find(suffix); at != std::string::npos) number.erase(at, 1);
  const bool is_hex = number.find_first_of("xX") != std::string::npos;
  const bool is_real = number.find_first_of(is_hex ? "pP" : ".eE") != std::string::npos;
  const bool is_long = is_real && (number.back() == 'l' || number.back() == 'L');
  const bool is_float = number.back() == 'f' || number.back() == 'F';
  if (is_long) number.pop_back();
  return {Kind::Literal,
          number,
          {},
          !is_real   ? 0
          : is_long  ? sizeof(long double)
          : is_float ? sizeof(float)
                     : sizeof(double)};
}

Token word_token(std::string_view word) {
  for (const auto& [from, to] : synonyms)
    if (word == from) return {Kind::Keyword, std::string(to)};
  // Macros such as INFINITY expand to builtins, which OpenCL compilers have too.
  const bool is_keyword =
      is_type_keyword(word) || std::ranges::count(other_keywords, word) > 0 || word.starts_with("__builtin_");
  return {is_keyword ? Kind::Keyword : Kind::Name, std::string(word)};
}

Token take_token(std::string_view& text) {
  const auto take = [&](std::size_t length) {
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(length);
    return taken;
  };
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
    return number_token(take(number_length(text)));
  if (is_name_part(text[0])) return word_token(take(name_length(text)));
  if (text[0] == '"' || text[0] == '\'') return {Kind::Literal, std::string(take(quoted_length(text)))};
  const auto* const found = std::ranges::find_if(long_punctuation, [&](auto mark) { return text.starts_with(mark); });
  return {Kind::Punctuation, std::string(take(found != long_punctuation.end() ? found->size() : 1))};
}

// Folds a qualifier into the name that follows it. A leading :: becomes an empty first part.
void absorb_qualifier(std::vector<Token>& tokens, Token& name) {
  if (tokens.empty() || tokens.back().text != "::") return;
  tokens.pop_back();
  if (tokens.empty() || tokens.back().kind != Kind::Name) {
    name.qualifier = {""};
    return;
  }
  name.qualifier = std::move(tokens.back().qualifier);
  name.qualifier.push_back(std::move(tokens.back().text));
  tokens.pop_back();
}

} // namespace

bool is_type_keyword(std::string_view word) { return std::ranges::count(type_keywords, word) > 0; }

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (text.empty()) return tokens;
    Token token = take_token(text);
    if (token.kind == Kind::Name) absorb_qualifier(tokens, token);
    // OpenCL's long is the host's long long, whose words may come in any order.
    const auto is_of_the_type = [](const Token& each) { return is_type_keyword(each.text) || each.text == "const"; };
    const auto type_start = std::ranges::find_if_not(tokens.rbegin(), tokens.rend(), is_of_the_type);
    if (token.text != "long" || std::ranges::count(tokens.rbegin(), type_start, "long", &Token::text) == 0)
      tokens.push_back(std::move(token));
  }
}

} // namespace asterism::detail::portable
