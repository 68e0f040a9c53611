// A place in the text of a portable definition.
#pragma once

#include "src/features/value.hpp"
#include "src/portable/tokens.hpp"

#include <span>

namespace asterism::detail::features {

using portable::Token;

class Cursor {
public:
  Cursor() = default;
  Cursor(std::span<const Token> tokens, const Definition* in) : definition(in), rest_(tokens) {}

  [[nodiscard]] bool has_ended() const { return rest_.empty(); }
  // Past the end, all tokens are empty.
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    static const Token end{Token::Kind::Punctuation, ""};
    return ahead < rest_.size() ? rest_[ahead] : end;
  }
  [[nodiscard]] bool is_at(std::string_view text) const { return peek().text == text; }

  const Token& take() {
    if (has_ended()) give_up();
    const Token& token = rest_.front();
    rest_ = rest_.subspan(1);
    return token;
  }
  bool accept(std::string_view text) {
    if (!is_at(text)) return false;
    take();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) give_up();
  }
  // Leaves the bracket that has just been opened.
  void skip_past(std::string_view open, std::string_view close) {
    for (int depth = 1; depth > 0;) {
      const std::string& text = take().text;
      depth += text == open ? 1 : text == close ? -1 : 0;
    }
  }

  [[noreturn]] void give_up() const { throw Unknowable{"its text is not understood at `" + peek().text + "`"}; }

  const Definition* definition = nullptr; // null in a formula of the library's

private:
  std::span<const Token> rest_;
};

} // namespace asterism::detail::features
