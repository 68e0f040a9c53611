// A plan in the making, and all that it is made from.
#pragma once

#include "schedulers/estimates.hpp"
#include "schedulers/planner.hpp"

namespace asterism::detail {

struct Draft {
  const Situation& situation;
  Experience& experience;
  const Workload& workload = situation.workload;
  const std::vector<TeamModel>& teams = situation.teams;
  Estimates estimates{situation};
  Plan plan{};
};

} // namespace asterism::detail
