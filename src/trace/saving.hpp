// Where a trace goes, and the summary that is printed with it.
#pragma once

#include "src/trace/recording.hpp"

#include <filesystem>
#include <optional>
#include <span>

namespace asterism::detail::trace {

inline constexpr const char* file_name = "paje.trace";

struct Destination {
  std::optional<std::filesystem::path> folder; // set as the runtime starts, and empty if no trace is wanted
};

Destination& destination();

// Whether ASTERISM_TRACE names a folder. The first call makes it, and throws if it cannot be written.
bool is_wanted();

// The program is ending, so a failure is only printed.
void save(std::span<const Recording> ranks);

} // namespace asterism::detail::trace
