// Translates the functions of one object file.
#pragma once

#include "tools/translator/command.hpp"

namespace asterism::translator {

// Prints a message for each function that stays on CPUs, as a note or an error, and returns whether there was none.
bool translate(const Command& command, const std::string& source, const std::string& object, bool is_strict);

} // namespace asterism::translator
