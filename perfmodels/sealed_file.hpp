// Files that other programs may read or write at any moment, and that may be damaged. Neither function ever fails.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace asterism::detail {

// A file is a line with the format and the body's hash, then the key, then the body.
struct SealedFile {
  // The file's name is the hash of `name`.
  SealedFile(const std::filesystem::path& folder, std::string_view name, std::string format_and_version,
             std::string file_key);

  // Nothing, unless it is whole and has this format and key.
  [[nodiscard]] std::optional<std::string> read() const;
  void write(std::string_view body) const;

  std::filesystem::path path;
  std::string format;
  std::string key;
};

// Empty for anything but a readable, ordinary file.
std::string read_file(const std::filesystem::path& path);

std::string hash_of(std::string_view bytes);

} // namespace asterism::detail
