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

// Whether `target`, which look_up() has found, is the user's and can be reached only through a using-declaration or an
// alias. C++ may then just as well mean something of that name that is not portable.
bool is_a_guess(const Token& name, const Definition& user, const Definition& target);

// Like `fast::exp`: the name of a math function, but in a namespace other than the standard's and the library's.
bool is_anothers_math_function(const Token& name);

// `::sqrt` takes only doubles and `::abs` only ints, unless the user's file has C++'s overloads in the global
// namespace.
std::optional<std::string_view> parameter_type_in_c(const Token& name, const Definition& user);

// From the global namespace on.
std::string qualified_name(const Definition& definition);

// The sized name of an integer type that has another, such as "uint64_t" for size_t.
std::optional<std::string_view> sized_integer_name(std::string_view name);

} // namespace asterism::detail::portable
