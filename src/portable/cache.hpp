// Built programs on disk. The cache only saves time: what cannot be read is built again, and what cannot be written is
// not.
#pragma once

#include <optional>
#include <string>

namespace asterism::detail::portable {

// Of a program that is not in the cache.
enum class Compiling { Forbidden, Allowed };

// The key holds all that the binary depends on: source, options, device and driver.
std::optional<std::string> load_binary(const std::string& key);
void store_binary(const std::string& key, const std::string& binary);

} // namespace asterism::detail::portable
