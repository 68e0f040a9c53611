// Finds what a name in a portable definition refers to.
#pragma once

#include "src/portable/tokens.hpp"

#include <asterism/detail/definition.hpp>

#include <optional>

namespace asterism::detail::portable {

// A definition's name without array bounds.
std::string bare_name(const Definition& definition);

// An earlier definition of the same file, by the namespace rules of C++. Null for local names and the library's own.
const Definition* look_up(const Token& name, const Definition& user);

// The sized name of an integer type that has another, such as "uint64_t" for size_t.
std::optional<std::string_view> sized_integer_name(std::string_view name);

} // namespace asterism::detail::portable
