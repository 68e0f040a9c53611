// All that has been learnt about one instance of a skeleton, and its file.
#pragma once

#include "perfmodels/check.hpp"
#include "perfmodels/cost_model.hpp"
#include "perfmodels/kernel_choice.hpp"
#include "perfmodels/sealed_file.hpp"
#include "perfmodels/version_1_files.hpp"

#include <set>
#include <tuple>

namespace asterism::detail {

// Tells a function from all others.
struct ModelIdentity {
  std::string lasting; // names the file
  std::string build;   // what changes when the code is compiled again, and makes the file's contents void
  Version1Query version_1{};
};

class StoredModel {
public:
  // If its file is missing, damaged or of another function or version, it starts from the function's files of version
  // 1, or else empty. Those are left as they are, for programs of that release.
  StoredModel(const std::filesystem::path& folder, const ModelIdentity& identity, bool starts_afresh = false);

  // Of all functions, builds and versions. load_all() leaves out the files of version 1 that others have taken over.
  static std::vector<StoredModel> load_all(const std::filesystem::path& folder);
  static std::vector<std::filesystem::path> files(const std::filesystem::path& folder);

  void forget() { *this = StoredModel(file_, version_1_files_); }
  // Keeps what other programs have stored meanwhile about other workers and depths.
  void save() const;

  [[nodiscard]] std::string file_name() const { return file_.path.filename(); }
  [[nodiscard]] CostModel& costs() { return costs_; }
  [[nodiscard]] const CostModel& costs() const { return costs_; }
  [[nodiscard]] KernelChoice& kernel_choice(const Setting& setting, double elements);

  std::string name;                    // of its first call in the latest run
  std::map<std::string, Check> checks; // of its first sample on each platform that had a model

private:
  using ChoiceKey = std::tuple<std::string, int, int>; // worker, class of depth, class of size

  explicit StoredModel(SealedFile file, std::vector<SealedFile> version_1_files = {})
      : file_(std::move(file)), version_1_files_(std::move(version_1_files)) {}
  void load();
  void read_body(const std::string& body);

  SealedFile file_;
  std::vector<SealedFile> version_1_files_; // the newest comes first
  std::set<std::string> replaced_;          // the names of those whose contents it has
  CostModel costs_;
  std::map<ChoiceKey, KernelChoice, std::less<>> choices_;
};

} // namespace asterism::detail
