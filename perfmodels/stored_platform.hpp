// What calibration has learnt about one device of one machine, and its file.
#pragma once

#include "perfmodels/check.hpp"
#include "perfmodels/platform_model.hpp"

#include <filesystem>
#include <optional>

namespace asterism::detail {

// Each is one line of text.
struct PlatformIdentity {
  std::string topology;
  std::string device;

  [[nodiscard]] std::string name() const { return device + " in " + topology; }
  bool operator==(const PlatformIdentity&) const = default;
};

struct StoredPlatform {
  // `folder` is that of all our models. A file that is damaged, or of another version, gives nothing.
  static std::optional<StoredPlatform> load(const std::filesystem::path& folder, const PlatformIdentity& identity);
  // Of any hardware.
  static std::vector<StoredPlatform> load_all(const std::filesystem::path& folder);
  // All but the sound models of other machines.
  static std::vector<std::filesystem::path> files(const std::filesystem::path& folder, const std::string& topology);

  // Returns whether it has been written.
  [[nodiscard]] bool save(const std::filesystem::path& folder) const;

  PlatformIdentity identity;
  PlatformModel model{};
  double first_transfer_speed = 0; // in bytes a second, of a container that has not been on the device; 0 for CPUs
  std::vector<Check> checks{};     // of the training runs
};

} // namespace asterism::detail
