#include "perfmodels/model_folder.hpp"

#include <starpu.h>
#include <unistd.h>

#include <array>

namespace asterism::detail {

std::filesystem::path starpu_folder() {
  if (const char* chosen = starpu_getenv("STARPU_PERF_MODEL_DIR"); chosen != nullptr && *chosen != '\0') return chosen;
  for (const char* name : {"XDG_CACHE_HOME", "STARPU_HOME", "HOME", "TMPDIR", "TEMP", "TMP"})
    if (const char* root = starpu_getenv(name)) return std::string(root) + "/.starpu/sampling";
  return "/tmp/.starpu/sampling";
}

std::string host_name() {
  if (const char* chosen = starpu_getenv("STARPU_HOSTNAME"); chosen != nullptr && *chosen != '\0') return chosen;
  std::array<char, 64> buffer{};
  gethostname(buffer.data(), buffer.size() - 1);
  const std::string name = buffer.data();
  return name.substr(0, name.find('.'));
}

std::filesystem::path own_model_folder() {
  std::error_code ignored;
  return std::filesystem::absolute(starpu_folder() / "asterism", ignored);
}

} // namespace asterism::detail
