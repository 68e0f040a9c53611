// Tells each function from all others, also across programs and builds, so that no two share a model.
#pragma once

#include "perfmodels/stored_model.hpp"

#include <asterism/detail/recipe.hpp>

namespace asterism::detail {

struct InstanceKey {
  const Recipe* recipe;
  std::vector<const void*> callees;
  bool is_reproducible;

  auto operator<=>(const InstanceKey&) const = default;
};

ModelIdentity identity_of(const InstanceKey& key);

} // namespace asterism::detail
