#include "perfmodels/sealed_file.hpp"

#include <algorithm>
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

std::vector<fs::path> SealedFile::paths_in(const fs::path& folder, std::string_view format) {
  std::vector<fs::path> paths;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored))
    if (entry->path().filename().string().find_first_not_of("0123456789.") == std::string::npos &&
        read_file(entry->path()).starts_with(format.substr(0, format.find(' ') + 1)))
      paths.push_back(entry->path());
  std::ranges::sort(paths);
  return paths;
}

std::vector<SealedFile> SealedFile::all_in(const fs::path& folder, const std::string& format) {
  std::vector<SealedFile> files;
  for (const fs::path& found : paths_in(folder, format)) {
    const std::string text = read_file(found);
    const std::size_t key_at = text.find('\n') + 1;
    const std::size_t body_at = text.find('\n', text.find('\n', key_at) + 1) + 1;
    SealedFile file(folder, "", format, text.substr(key_at, body_at - key_at));
    file.path = found;
    // A draft has an extension.
    if (!found.has_extension() && file.read()) files.push_back(std::move(file));
  }
  return files;
}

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
