// Splits the text of a portable definition into tokens. The preprocessor has already removed comments and macros.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace asterism::detail::portable {

struct Token {
  enum class Kind { Name, Keyword, Literal, Punctuation };

  Kind kind;
  std::string text;                     // numbers and keywords are already spelt as OpenCL spells them
  std::vector<std::string> qualifier{}; // {"a", "b"} for a::b::name
  std::size_t real_bytes = 0;           // of a literal that is a float, a double or a long double
};

std::vector<Token> tokenize(std::string_view text);

bool is_type_keyword(std::string_view word);

} // namespace asterism::detail::portable
