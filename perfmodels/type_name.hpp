// Reads the name of a type as typeid gives it, by the Itanium ABI. The C++ library's demangler gives only text, and
// refuses names of over 1,024 characters.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace asterism::detail {

// Without const, references, unnamed namespaces, and the function that a local type belongs to.
struct TypeName {
  // Qualified. For a number it is the digits, for a pointer "*", for an array "[N]" and for a function "()".
  std::string name;
  std::vector<TypeName> arguments{}; // of a template, with packs expanded; or a function's result and parameters

  [[nodiscard]] std::string_view unqualified() const;
  [[nodiscard]] bool is_ours() const { return name.starts_with("asterism::"); }
  // The library's own types are all "internal", so that renaming one changes no key.
  [[nodiscard]] std::string spelling() const;
};

// Takes a name from the front of the text. It gives nothing for a damaged one, or for one that holds an expression.
std::optional<TypeName> take_type_name(std::string_view& text);

} // namespace asterism::detail
