#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace asterism::tools {

// `asterism trace`. Returns the command's status as a shell would give it, and throws if it succeeds with no trace.
int run_traced(std::vector<std::string> command, const std::filesystem::path& folder);

} // namespace asterism::tools
