// Finds the models that release 0.1.0 stored. Such a key is the C++ name of one of that release's templates, then the
// sizes of the call's types, then the text of its portable functions.
#pragma once

#include "perfmodels/sealed_file.hpp"

namespace asterism::detail {

inline constexpr const char* version_1_format = "asterism-model 1";

struct Version1Query {
  std::string outline;            // as version_1_outline() gives it; empty if no such file can serve the call
  std::string sizes;              // what follows the name
  std::vector<std::string> texts; // the key holds each of these, and may hold others that the call does not use
};

// The newest comes first. A process reads a folder only once.
std::vector<SealedFile> find_version_1_files(const std::filesystem::path& folder, const Version1Query& query);

} // namespace asterism::detail
