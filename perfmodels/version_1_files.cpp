#include "perfmodels/version_1_files.hpp"

#include "perfmodels/version_1_outline.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>

namespace asterism::detail {
namespace {

namespace fs = std::filesystem;

struct OldFile {
  SealedFile file;
  std::string after_name; // of its key, and a space
  fs::file_time_type written;
};

using ByOutline = std::map<std::string, std::vector<OldFile>>;

void add_if_of_version_1(const fs::path& path, ByOutline& index) {
  std::ifstream stream(path, std::ios::binary);
  std::string format(std::string_view(version_1_format).size(), ' ');
  if (!stream.read(format.data(), std::ssize(format)) || format != version_1_format) return;
  std::string hash;
  std::string key;
  std::string build;
  std::getline(std::getline(std::getline(stream, hash), key), build);
  SealedFile file(path.parent_path(), key, format, key + "\n\n");
  // The path vouches for the key. What belongs to one build is void, since this release needs another.
  if (file.path != path || !build.empty()) return;

  std::string_view rest = key;
  const std::optional<TypeName> instance = take_type_name(rest);
  if (!instance) return;
  std::error_code ignored;
  index[version_1_outline(*instance)].push_back(
      {std::move(file), std::string(rest) + " ", fs::last_write_time(path, ignored)});
}

ByOutline scan(const fs::path& folder) {
  ByOutline index;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator(); entry.increment(ignored))
    if (entry->is_regular_file(ignored)) add_if_of_version_1(entry->path(), index);
  for (auto& [outline, files] : index) std::ranges::sort(files, std::greater{}, &OldFile::written);
  return index;
}

const ByOutline& index_of(const fs::path& folder) {
  struct Indexes {
    std::mutex mutex;
    std::map<fs::path, ByOutline> by_folder;
  };
  // Never destroyed, since the destructor of a static object may make a call.
  static auto* const indexes = new Indexes;
  const std::lock_guard lock(indexes->mutex);
  const auto [entry, is_new] = indexes->by_folder.try_emplace(folder);
  if (is_new) entry->second = scan(folder);
  return entry->second;
}

} // namespace

std::vector<SealedFile> find_version_1_files(const fs::path& folder, const Version1Query& query) {
  if (query.outline.empty()) return {};
  const ByOutline& index = index_of(folder);
  const auto alike = index.find(query.outline);
  if (alike == index.end()) return {};
  std::vector<SealedFile> found;
  for (const OldFile& old : alike->second) {
    const auto is_in_key = [&](const std::string& text) { return old.after_name.find(text) != std::string::npos; };
    if (old.after_name.starts_with(query.sizes + " ") && std::ranges::all_of(query.texts, is_in_key))
      found.push_back(old.file);
  }
  return found;
}

} // namespace asterism::detail
