// Has Clang read a source file as the host's compiler did, and give LLVM IR.
#pragma once

#include "tools/translator/command.hpp"

namespace asterism::translator {

// The start of any command that makes code for the host's kind of machine.
Words clang_for(const Command& command);

// Returns the path of the bitcode. Throws Clang's messages as a std::runtime_error.
std::string compile_with_clang(const Command& command, const std::string& source, const TemporaryFolder& folder);

// Whether it belongs neither to the system nor to Asterism.
bool is_users_file(const std::string& path);

} // namespace asterism::translator
