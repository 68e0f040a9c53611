// A file is a line with the format's version and the binary's hash, then the key, then the binary.
#include "src/opencl/cache.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace asterism::detail::opencl {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;

std::string hash_of(std::string_view bytes) { return std::to_string(std::hash<std::string_view>{}(bytes)); }

// A driver may crash on a damaged binary, so it is checked first.
std::string header_for(std::string_view binary) {
  return "asterism-opencl " + std::to_string(format_version) + " " + hash_of(binary) + "\n";
}

std::optional<fs::path> file_for(const std::string& key) {
  constexpr std::pair<const char*, const char*> places[] = {
      {"ASTERISM_CACHE_DIR", "opencl"}, {"XDG_CACHE_HOME", "asterism/opencl"}, {"HOME", ".cache/asterism/opencl"}};
  for (const auto& [variable, below] : places) {
    const char* root = std::getenv(variable); // NOLINT(concurrency-mt-unsafe)
    if (root != nullptr && *root != '\0') return fs::path(root) / below / hash_of(key);
  }
  return std::nullopt;
}

} // namespace

std::optional<std::string> load_binary(const std::string& key) {
  const auto path = file_for(key);
  if (!path) return std::nullopt;
  std::ostringstream stream;
  stream << std::ifstream(*path, std::ios::binary).rdbuf();
  const std::string_view file = stream.view();
  const std::size_t key_at = file.find('\n') + 1;
  if (!file.substr(key_at).starts_with(key)) return std::nullopt;
  const std::string_view binary = file.substr(key_at + key.size());
  if (!file.starts_with(header_for(binary))) return std::nullopt;
  return std::string(binary);
}

void store_binary(const std::string& key, const std::string& binary) {
  const auto path = file_for(key);
  if (!path) return;
  std::error_code ignored;
  fs::create_directories(path->parent_path(), ignored);
  // Renamed into place, so that no other program reads half a file.
  const fs::path draft = path->string() + "." + std::to_string(gettid());
  std::ofstream file(draft, std::ios::binary);
  file << header_for(binary) << key << binary;
  file.close();
  if (file) fs::rename(draft, *path, ignored);
  fs::remove(draft, ignored);
}

} // namespace asterism::detail::opencl
