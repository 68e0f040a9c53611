// Adds the translations to the host compiler's object file.
#pragma once

#include "tools/translator/command.hpp"
#include "tools/translator/host_object.hpp"

namespace asterism::translator {

// asterism::detail::Translation, with symbols for its addresses.
struct Row {
  std::string key, callee, name, text{}, outline{}, why_not{};
};

// The object then hands them to the library when it is loaded.
void add_table(const Command& command, const std::string& object, const HostObject& host, const std::vector<Row>& rows,
               const TemporaryFolder& folder);

void strip_debug_information(const Command& command, const std::string& object);

// As a literal of C, which has no @.
std::string literal_of(std::string_view text);

} // namespace asterism::translator
