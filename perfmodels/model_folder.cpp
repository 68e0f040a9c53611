#include "perfmodels/model_folder.hpp"

#include <starpu.h>

#include <string>

namespace asterism::detail {

std::filesystem::path starpu_folder() {
  if (const char* chosen = starpu_getenv("STARPU_PERF_MODEL_DIR"); chosen != nullptr && *chosen != '\0') return chosen;
  for (const char* name : {"XDG_CACHE_HOME", "STARPU_HOME", "HOME", "TMPDIR", "TEMP", "TMP"})
    if (const char* root = starpu_getenv(name)) return std::string(root) + "/.starpu/sampling";
  return "/tmp/.starpu/sampling";
}

std::filesystem::path own_model_folder() {
  std::error_code ignored;
  return std::filesystem::absolute(starpu_folder() / "asterism", ignored);
}

} // namespace asterism::detail
