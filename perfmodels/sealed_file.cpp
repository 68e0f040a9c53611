#include "perfmodels/sealed_file.hpp"

#include <cstdint>
#include <fstream>
#include <random>
#include <sstream>

namespace asterism::detail {

namespace fs = std::filesystem;

// FNV-1a, since std::hash may change with the standard library.
std::string hash_of(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return std::to_string(hash);
}

std::string read_file(const fs::path& path) {
  std::error_code ignored;
  std::ostringstream stream;
  if (fs::is_regular_file(path, ignored)) stream << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(stream).str();
}

SealedFile::SealedFile(const fs::path& folder, std::string_view name, std::string format_and_version,
                       std::string file_key)
    : path(folder / hash_of(name)), format(std::move(format_and_version)), key(std::move(file_key)) {}

std::optional<std::string> SealedFile::read() const {
  const std::string file = read_file(path);
  const std::size_t key_at = file.find('\n') + 1;
  if (!std::string_view(file).substr(key_at).starts_with(key)) return std::nullopt;
  std::string body = file.substr(key_at + key.size());
  if (!file.starts_with(format + " " + hash_of(body) + "\n")) return std::nullopt;
  return body;
}

void SealedFile::write(std::string_view body) const {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  // Renamed into place, so that no other program reads half a file.
  const fs::path draft = path.string() + "." + std::to_string(std::random_device{}());
  std::ofstream file(draft, std::ios::binary);
  file << format << ' ' << hash_of(body) << '\n' << key << body;
  file.close();
  if (file) fs::rename(draft, path, ignored);
  fs::remove(draft, ignored);
}

} // namespace asterism::detail
