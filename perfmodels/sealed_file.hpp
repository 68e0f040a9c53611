// Files that other programs may read or write at any moment, and that may be damaged. No function here ever fails.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace asterism::detail {

// A file is a line with the format and the body's hash, then the key, then the body.
struct SealedFile {
  // The file's name is the hash of `name`.
  SealedFile(const std::filesystem::path& folder, std::string_view name, std::string format_and_version,
             std::string file_key);

  // The files in a folder that start with the format's name, of any version, and whole or not.
  static std::vector<std::filesystem::path> paths_in(const std::filesystem::path& folder, std::string_view format);
  // Those that can be read. Their keys must have two lines.
  static std::vector<SealedFile> all_in(const std::filesystem::path& folder, const std::string& format);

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
