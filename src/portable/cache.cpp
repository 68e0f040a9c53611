#include "src/portable/cache.hpp"

#include "perfmodels/sealed_file.hpp"

#include <cstdlib>

namespace asterism::detail::portable {
namespace {

// A driver may crash on a damaged binary, so the files are sealed.
std::optional<SealedFile> file_for(const std::string& key) {
  constexpr std::pair<const char*, const char*> places[] = {
      {"ASTERISM_CACHE_DIR", "opencl"}, {"XDG_CACHE_HOME", "asterism/opencl"}, {"HOME", ".cache/asterism/opencl"}};
  for (const auto& [variable, below] : places) {
    const char* root = std::getenv(variable); // NOLINT(concurrency-mt-unsafe)
    if (root != nullptr && *root != '\0')
      return SealedFile(std::filesystem::path(root) / below, key, "asterism-opencl 1", key);
  }
  return std::nullopt;
}

} // namespace

std::optional<std::string> load_binary(const std::string& key) {
  const auto file = file_for(key);
  return file ? file->read() : std::nullopt;
}

void store_binary(const std::string& key, const std::string& binary) {
  if (const auto file = file_for(key)) file->write(binary);
}

} // namespace asterism::detail::portable
