#include "src/runtime/cpu_quota.hpp"

#include <cmath>
#include <fstream>

namespace asterism::detail {
namespace {

// Version 2 has both numbers in one file, with "max" for no limit. Version 1 has two files, and -1.
double quota_in(const std::filesystem::path& folder) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> time >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> time;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? time / period : HUGE_VAL;
}

} // namespace

std::optional<std::size_t> cpu_quota(const std::filesystem::path& root) {
  double least = HUGE_VAL;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // Each enclosing group's limit holds too. A container may see its own group as the outermost.
    std::filesystem::path folder = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    least = std::min(least, quota_in(folder));
    for (const std::filesystem::path& part : std::filesystem::path(path).relative_path())
      least = std::min(least, quota_in(folder /= part));
  }
  return least < HUGE_VAL ? std::optional(static_cast<std::size_t>(std::ceil(least))) : std::nullopt;
}

} // namespace asterism::detail
