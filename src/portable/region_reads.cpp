#include "src/portable/region_reads.hpp"

#include "src/portable/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

namespace asterism::detail::portable {
namespace {

using Tokens = std::span<const Token>;
using Reads = std::optional<std::vector<Offsets>>;

bool accept(Tokens& rest, std::initializer_list<std::string_view> texts) {
  if (rest.size() < texts.size() || !std::ranges::equal(rest.first(texts.size()), texts, {}, &Token::text))
    return false;
  rest = rest.subspan(texts.size());
  return true;
}

// The translator prints a negative one as its bits, with a cast.
std::optional<long> take_decimal(Tokens& rest) {
  accept(rest, {"(", "u_int64_t", ")"});
  const bool is_negative = !accept(rest, {"+"}) && accept(rest, {"-"});
  if (rest.empty()) return std::nullopt;
  const std::string& text = rest.front().text;
  rest = rest.subspan(1);
  unsigned long bits = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits);
  const std::string_view digits(text.data(), end);
  const std::string_view suffix = std::string_view(text).substr(digits.size());
  const auto offset = static_cast<long>(is_negative ? -bits : bits);
  if (error != std::errc() || (digits.size() > 1 && digits.front() == '0') ||
      suffix.find_first_not_of("uUlL") != std::string_view::npos || !std::in_range<int>(offset))
    return std::nullopt;
  return offset;
}

std::optional<Offsets> take_offsets(Tokens& rest) {
  Offsets offsets{};
  for (long& offset : offsets) {
    const std::optional<long> number = take_decimal(rest);
    if (!number) break;
    offset = *number;
    if (accept(rest, {")"})) return offsets;
    if (!accept(rest, {","})) break;
  }
  return std::nullopt;
}

Reads reads_in(std::string_view text, std::string_view name, std::initializer_list<std::string_view> before_offsets) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Offsets> reads;
  for (Tokens rest = tokens; !rest.empty();) {
    if (accept(rest, {".", name}) || accept(rest, {name, ".", "radius"})) continue;
    if (!accept(rest, {name})) {
      rest = rest.subspan(1);
      continue;
    }
    const std::optional<Offsets> offsets = accept(rest, before_offsets) ? take_offsets(rest) : std::nullopt;
    if (!offsets) return std::nullopt;
    reads.push_back(*offsets);
  }
  return reads;
}

Reads reads_of_portable(const Definition& function) {
  const std::string_view signature = function.signature;
  const std::vector<Token> parameters = tokenize(signature.substr(signature.find('@') + 1));
  const auto end = std::ranges::find_if(parameters.begin() + 1, parameters.end(), [](const Token& token) {
    return token.text == "," || token.text == ")" || token.text == "(" || token.text == "=";
  });
  const auto count = [&](const char* text) { return std::ranges::count(parameters.begin(), end, text, &Token::text); };
  if (end->text == "(" || (end - 1)->kind != Token::Kind::Name || count("<") != count(">")) return std::nullopt;
  return reads_in(function.text, (end - 1)->text, {"("});
}

} // namespace

Reads reads_of_first_parameter(const FunctionInfo& function) {
  if (function.kind == FunctionKind::Portable) return reads_of_portable(*function.definition);
  if (function.kind == FunctionKind::Translated)
    return reads_in(function.translation->text, "_read0", {"(", "p0", ","});
  return std::nullopt;
}

} // namespace asterism::detail::portable
