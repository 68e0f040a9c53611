// Each line of the body is one of
//   curve "WORKER" IS_DEVICE DEPTH ELEMENTS SECONDS [ELEMENTS SECONDS]...
//   kernel "WORKER" DEPTH_CLASS SIZE_CLASS WINNER SECONDS_SPENT       (WINNER is -1 while there is none)
//   check "PLATFORM" PREDICTED_SECONDS MEASURED_SECONDS
//   name "NAME"
//   replaces "FILE"                                                   (of version 1, whose body has the other lines)
#include "perfmodels/stored_model.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace asterism::detail {
namespace {

constexpr const char* model_format = "asterism-model 2";

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

void write_curve(std::ostream& text, const std::string& worker, const CostModel::Entry& entry) {
  text << "curve " << std::quoted(worker) << ' ' << entry.is_device << ' ' << entry.depth;
  for (const Sample& sample : entry.curve.samples()) text << ' ' << sample.elements << ' ' << sample.seconds;
  text << '\n';
}

void read_curve(std::istream& line, const std::string& worker, CostModel& costs) {
  Setting setting{worker};
  if (!(line >> setting.is_device >> setting.depth) || setting.depth < 1) return;
  std::vector<Sample> samples;
  for (Sample sample; line >> sample.elements >> sample.seconds;)
    if (sample.elements > 0 && sample.seconds > 0) samples.push_back(sample);
  costs.restore(setting, samples);
}

void add_missing_curves(CostModel& costs, const CostModel& others) {
  for (const auto& [worker, by_depth] : others.entries())
    for (const auto& [depth, entry] : by_depth)
      if (!costs.entries().contains(worker) || !costs.entries().at(worker).contains(depth))
        costs.restore({worker, entry.is_device, entry.depth}, entry.curve.samples());
}

} // namespace

StoredModel::StoredModel(const std::filesystem::path& folder, const ModelIdentity& identity, bool starts_afresh)
    : file_(folder, identity.lasting, model_format, identity.lasting + "\n" + identity.build + "\n") {
  if (!file_.read()) {
    version_1_files_ = find_version_1_files(folder, identity.version_1);
    // A key that holds no C++ name is the same in both versions.
    SealedFile same_key = file_;
    same_key.format = version_1_format;
    if (same_key.read()) version_1_files_.push_back(std::move(same_key));
  }
  if (!starts_afresh) load();
}

std::vector<StoredModel> StoredModel::load_all(const std::filesystem::path& folder) {
  std::vector<StoredModel> all;
  for (SealedFile& file : SealedFile::all_in(folder, model_format))
    all.emplace_back(StoredModel(std::move(file))).load();
  std::set<std::string> replaced;
  for (const StoredModel& model : all) replaced.insert(model.replaced_.begin(), model.replaced_.end());
  for (SealedFile& file : SealedFile::all_in(folder, version_1_format))
    if (!replaced.contains(file.path.filename())) all.emplace_back(StoredModel(std::move(file))).load();
  return all;
}

std::vector<std::filesystem::path> StoredModel::files(const std::filesystem::path& folder) {
  return SealedFile::paths_in(folder, model_format);
}

KernelChoice& StoredModel::kernel_choice(const Setting& setting, double elements) {
  const std::tuple key(setting.worker, size_class(setting.depth), size_class(elements));
  const auto found = choices_.find(key);
  return found != choices_.end() ? found->second : choices_[ChoiceKey(key)];
}

void StoredModel::load() {
  if (const std::optional<std::string> body = file_.read()) return read_body(*body);
  // Builds by g++ and by nvcc had a file each. Where both know of something, the newer holds.
  for (const SealedFile& file : version_1_files_) {
    const std::optional<std::string> body = file.read();
    if (!body) continue;
    StoredModel old(file);
    old.read_body(*body);
    add_missing_curves(costs_, old.costs_);
    choices_.merge(old.choices_);
    checks.merge(old.checks);
    if (name.empty()) name = old.name;
    replaced_.insert(file.path.filename());
  }
}

void StoredModel::read_body(const std::string& body) {
  std::istringstream text(body);
  for (std::string whole_line; std::getline(text, whole_line);) {
    std::istringstream line(whole_line);
    line.imbue(std::locale::classic());
    std::string kind;
    ChoiceKey key;
    auto& [worker, depth, size] = key;
    line >> kind >> std::quoted(worker);
    long winner = -1;
    double spent = 0;
    Check check;
    if (kind == "curve") read_curve(line, worker, costs_);
    else if (kind == "name") name = worker;
    else if (kind == "replaces") replaced_.insert(worker);
    else if (kind == "check" && line >> check.predicted >> check.measured) checks[worker] = check;
    else if (kind == "kernel" && line >> depth >> size >> winner >> spent)
      choices_[key] = {winner < 0 ? std::nullopt : std::optional(static_cast<std::size_t>(winner)), spent};
  }
}

void StoredModel::save() const {
  if (!costs_.has_learnt()) return;
  StoredModel theirs(file_, version_1_files_);
  theirs.load();
  CostModel::ByWorker curves = theirs.costs_.entries();
  for (const auto& [worker, by_depth] : costs_.entries())
    for (const auto& [depth, entry] : by_depth)
      if (entry.updated > 0 || entry.was_rescaled) curves[worker].insert_or_assign(depth, entry);
  for (const auto& [key, choice] : choices_)
    if (choice.seconds_spent() > 0) theirs.choices_[key] = choice;
  for (const auto& [platform, check] : checks) theirs.checks[platform] = check;

  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(12);
  for (const auto& [worker, by_depth] : curves)
    for (const auto& [depth, entry] : by_depth) write_curve(text, worker, entry);
  for (const auto& [key, choice] : theirs.choices_) {
    const auto& [worker, depth, size] = key;
    text << "kernel " << std::quoted(worker) << ' ' << depth << ' ' << size << ' '
         << (choice.winner() ? static_cast<long>(*choice.winner()) : -1) << ' ' << choice.seconds_spent() << '\n';
  }
  for (const auto& [platform, check] : theirs.checks)
    text << "check " << std::quoted(platform) << ' ' << check.predicted << ' ' << check.measured << '\n';
  text << "name " << std::quoted(on_one_line(name)) << '\n';
  for (const std::string& file : theirs.replaced_) text << "replaces " << std::quoted(file) << '\n';
  file_.write(text.view());
}

} // namespace asterism::detail
