#include "src/portable/simplify.hpp"

#include "src/portable/brackets.hpp"

#include <algorithm>
#include <regex>

namespace asterism::detail::portable {
namespace {

Token bracket(const char* text) { return {Token::Kind::Punctuation, text}; }

// static_cast<T>(x) becomes ((T)(x)).
void simplify_cast(std::vector<Token>& tokens, std::size_t at) {
  const std::size_t end_of_type = closing_bracket(tokens, at + 1);
  const std::size_t end = closing_bracket(tokens, end_of_type + 1);
  if (end == tokens.size()) return;
  tokens[at] = tokens[at + 1] = bracket("(");
  tokens[end_of_type] = bracket(")");
  tokens.insert(position(tokens, end), bracket(")"));
}

// Its first argument is the condition as a string. A kernel cannot stop the program.
void simplify_failed_assertion(std::vector<Token>& tokens, std::size_t at) {
  const std::size_t end = closing_bracket(tokens, at + 1);
  if (end == tokens.size() || end <= at + 2) return;
  std::vector<Token> report = tokenize(R"((void) printf("Assertion `%s' failed on a device.\n",)");
  report.push_back(tokens[at + 2]);
  tokens.insert(tokens.erase(position(tokens, at), position(tokens, end)), report.begin(), report.end());
}

// C may make a variable of an enum unsigned, where C++ computes with an int.
void simplify_enum(std::vector<Token>& tokens, std::size_t at) {
  const auto is_text = [&](std::size_t index, const char* text) {
    return index < tokens.size() && tokens[index].text == text;
  };
  const std::size_t list = is_text(at + 1, "{") ? at + 1 : at + 2;
  if (list >= tokens.size()) return;
  if (!is_text(list, "{")) {
    *tokens.erase(position(tokens, at)) = tokenize("int").front();
    return;
  }
  const auto after = std::ranges::find(position(tokens, list), tokens.end(), "}", &Token::text);
  if (after == tokens.end() || after + 1 == tokens.end() || (after + 1)->text == ";") return;
  // One negative enumerator makes the type signed.
  const std::vector<Token> negative =
      tokenize(std::string((after - 1)->text == "," ? "" : ",") + " ast_negative" + std::to_string(at) + " = -1");
  tokens.insert(after, negative.begin(), negative.end());
}

// OpenCL has one length for all integers of 64 bits.
void simplify_format(std::vector<Token>& tokens, std::size_t at) {
  static const std::regex wide("(%%)|(%[-+ #0-9.]*)(?:ll|z|j|t)(?=[diouxX])");
  for (; at < tokens.size() && tokens[at].text.starts_with('"'); ++at) {
    std::string format;
    std::string rest = tokens[at].text;
    for (std::smatch found; std::regex_search(rest, found, wide); rest = found.suffix())
      format += found.prefix().str() + (found[1].matched ? "%%" : found[2].str() + "l");
    tokens[at].text = format + rest;
  }
}

} // namespace

std::vector<Token> simplify(std::vector<Token> tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].text == "static_cast") simplify_cast(tokens, at);
    else if (tokens[at].text == "__assert_fail") simplify_failed_assertion(tokens, at);
    else if (tokens[at].text == "printf") simplify_format(tokens, at + 2);
    else if (tokens[at].text == "enum") simplify_enum(tokens, at);
  }
  return tokens;
}

} // namespace asterism::detail::portable
