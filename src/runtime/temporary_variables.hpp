#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

namespace asterism::detail {

// NOLINTBEGIN(concurrency-mt-unsafe): StarPU has no other way in for these settings

// Changes to the environment, undone again so that child processes do not inherit them.
class TemporaryVariables {
public:
  TemporaryVariables() = default;
  TemporaryVariables(const TemporaryVariables&) = delete;
  TemporaryVariables& operator=(const TemporaryVariables&) = delete;
  ~TemporaryVariables() {
    for (const auto& [name, value] : before_) value ? setenv(name, value->c_str(), 1) : unsetenv(name);
  }

  // Null removes it.
  void set(const char* name, const char* value) {
    const char* old = std::getenv(name);
    before_.emplace_back(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
    value != nullptr ? setenv(name, value, 1) : unsetenv(name);
  }

  void set_default(const char* name, const char* value) {
    if (std::getenv(name) == nullptr) set(name, value);
  }

private:
  std::vector<std::pair<const char*, std::optional<std::string>>> before_;
};

// NOLINTEND(concurrency-mt-unsafe)

} // namespace asterism::detail
