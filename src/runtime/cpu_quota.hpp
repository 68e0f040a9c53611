// The limit that Linux's control groups put on a process's CPU time, as `docker --cpus` sets it.
#pragma once

#include <filesystem>
#include <optional>

namespace asterism::detail {

// In cores, rounded up. A test gives another root than that of the file system.
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root = "/");

} // namespace asterism::detail
