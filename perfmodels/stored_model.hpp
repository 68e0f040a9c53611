// All that has been learnt about one instance of a skeleton, and its file.
#pragma once

#include "perfmodels/cost_model.hpp"
#include "perfmodels/kernel_choice.hpp"
#include "perfmodels/sealed_file.hpp"

#include <tuple>

namespace asterism::detail {

// Tells a function from all others.
struct ModelIdentity {
  std::string lasting; // names the file
  std::string build;   // what changes when the code is compiled again, and makes the file's contents void
};

class StoredModel {
public:
  // It starts empty if the file is missing, damaged or of another function or version.
  StoredModel(const std::filesystem::path& folder, const ModelIdentity& identity, bool starts_afresh = false);

  // Keeps what other programs have stored meanwhile about other workers and depths.
  void save() const;

  [[nodiscard]] CostModel& costs() { return costs_; }
  [[nodiscard]] KernelChoice& kernel_choice(const Setting& setting, double elements);

private:
  using ChoiceKey = std::tuple<std::string, int, int>; // worker, class of depth, class of size

  explicit StoredModel(SealedFile file) : file_(std::move(file)) {}
  void load();

  SealedFile file_;
  CostModel costs_;
  std::map<ChoiceKey, KernelChoice, std::less<>> choices_;
};

} // namespace asterism::detail
