#include "src/runtime/control_groups.hpp"

#include <algorithm>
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

double number_after(const std::string& key, const std::filesystem::path& path) {
  std::ifstream file(path);
  double number = 0;
  for (std::string word; file >> word;)
    if (word == key && file >> number) break;
  return number;
}

// Cached files do not count as used, since they give way.
double spare_in(const std::filesystem::path& folder) {
  double limit = 0;
  if (std::ifstream(folder / "memory.max") >> limit) return limit - number_after("anon", folder / "memory.stat");
  if (std::ifstream(folder / "memory.limit_in_bytes") >> limit)
    return limit - number_after("total_rss", folder / "memory.stat");
  return HUGE_VAL;
}

double least_of_groups(const std::filesystem::path& root, const std::string& controller,
                       double (*limit_in)(const std::filesystem::path&)) {
  double least = HUGE_VAL;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    // Each enclosing group's limit holds too. A container may see its own group as the outermost.
    std::filesystem::path folder = root / "sys/fs/cgroup" / (controllers.empty() ? "" : controller);
    least = std::min(least, limit_in(folder));
    for (const std::filesystem::path& part : std::filesystem::path(path).relative_path())
      least = std::min(least, limit_in(folder /= part));
  }
  return least;
}

} // namespace

std::optional<std::size_t> cpu_quota(const std::filesystem::path& root) {
  const double least = least_of_groups(root, "cpu", quota_in);
  return least < HUGE_VAL ? std::optional(static_cast<std::size_t>(std::ceil(least))) : std::nullopt;
}

std::size_t spare_memory(const std::filesystem::path& root) {
  double available = 1024 * number_after("MemAvailable:", root / "proc/meminfo");
  if (const double limit = number_after("space", root / "proc/self/limits"); limit > 0)
    available = std::clamp(limit - 1024 * number_after("VmSize:", root / "proc/self/status"), 0.0, available);
  return static_cast<std::size_t>(std::clamp(least_of_groups(root, "memory", spare_in), 0.0, available));
}

} // namespace asterism::detail
