// The key is a line with the topology and a line with the device. Each line of the body is one of
//   weight NAME VALUE
//   transfer BYTES_A_SECOND
//   check PREDICTED_SECONDS MEASURED_SECONDS
#include "perfmodels/stored_platform.hpp"

#include "perfmodels/sealed_file.hpp"

#include <algorithm>
#include <sstream>

namespace asterism::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* platform_format = "asterism-platform 1";

fs::path subfolder(const fs::path& folder) { return folder / "platform"; }

SealedFile file_of(const fs::path& folder, const PlatformIdentity& identity) {
  const std::string key = identity.topology + "\n" + identity.device + "\n";
  return {subfolder(folder), key, platform_format, key};
}

void read_weight(std::istream& line, PlatformModel& model) {
  std::string name;
  double value = 0;
  line >> name >> value;
  const auto& all = PlatformModel::all_weights();
  const auto found = std::ranges::find(all, name, &PlatformModel::Weight::name);
  if (found != all.end() && value > 0) model.weights[static_cast<std::size_t>(found - all.begin())] = value;
}

StoredPlatform parse(const PlatformIdentity& identity, const std::string& body) {
  StoredPlatform stored{identity};
  std::istringstream text(body);
  std::istringstream line;
  line.imbue(std::locale::classic());
  for (std::string whole_line; std::getline(text, whole_line);) {
    line.clear();
    line.str(whole_line);
    std::string kind;
    Check check;
    line >> kind;
    if (kind == "weight") read_weight(line, stored.model);
    else if (kind == "transfer") line >> stored.first_transfer_speed;
    else if (kind == "check" && line >> check.predicted >> check.measured) stored.checks.push_back(check);
  }
  return stored;
}

} // namespace

std::vector<fs::path> StoredPlatform::files(const fs::path& folder, const std::string& topology) {
  std::vector<fs::path> paths = SealedFile::paths_in(subfolder(folder), platform_format);
  for (const SealedFile& file : SealedFile::all_in(subfolder(folder), platform_format))
    if (!file.key.starts_with(topology + "\n")) std::erase(paths, file.path);
  return paths;
}

std::optional<StoredPlatform> StoredPlatform::load(const fs::path& folder, const PlatformIdentity& identity) {
  const std::optional<std::string> body = file_of(folder, identity).read();
  return body ? std::optional(parse(identity, *body)) : std::nullopt;
}

std::vector<StoredPlatform> StoredPlatform::load_all(const fs::path& folder) {
  std::vector<StoredPlatform> all;
  for (const SealedFile& file : SealedFile::all_in(subfolder(folder), platform_format)) {
    std::istringstream key(file.key);
    PlatformIdentity identity;
    std::getline(std::getline(key, identity.topology), identity.device);
    all.push_back(parse(identity, file.read().value_or("")));
  }
  return all;
}

bool StoredPlatform::save(const fs::path& folder) const {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  for (std::size_t index = 0; index < model.weights.size(); ++index)
    text << "weight " << PlatformModel::all_weights()[index].name << ' ' << model.weights[index] << '\n';
  text << "transfer " << first_transfer_speed << '\n';
  for (const Check& check : checks) text << "check " << check.predicted << ' ' << check.measured << '\n';
  const SealedFile file = file_of(folder, identity);
  file.write(text.view());
  return file.read() == text.view();
}

} // namespace asterism::detail
