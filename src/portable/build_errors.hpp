// Leads from a compiler's error_code about generated source back to the user's definition.
#pragma once

#include <asterism/detail/definition.hpp>

#include <string>

namespace asterism::detail::portable {

// Its name, file and line.
std::string origin_of(const Definition& definition);

// The definition's translated text, between comments that say where it comes from.
std::string with_origin(const std::string& text, const Definition& definition);
// For a cache's key, which must not change when a definition only moves.
std::string without_origins(const std::string& source);

[[noreturn]] void throw_build_error(const std::string& build, const std::string& source, const std::string& log);

} // namespace asterism::detail::portable
