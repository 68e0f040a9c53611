// The limits that Linux's control groups put on a process, as Docker and Slurm set them. A test gives another root than
// that of the file system.
#pragma once

#include <filesystem>
#include <optional>

namespace asterism::detail {

// In cores, rounded up.
std::optional<std::size_t> cpu_quota(const std::filesystem::path& root = "/");

// The bytes that the process could still take, of the machine's memory and within its groups' limits.
std::size_t spare_memory(const std::filesystem::path& root = "/");

} // namespace asterism::detail
