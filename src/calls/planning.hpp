// Puts a call to the planner, and notes where the plan will leave the data. Both need the submission mutex.
#pragma once

#include "src/calls/running_call.hpp"

#include <asterism/detail/testing.hpp>

namespace asterism::detail {

// The plan's teams are the placement's teams. A forced cut gives a plan that names no team.
Plan plan_call(RunningCall& running, const Operands& operands, const Placement& placement, const ForcedCut& forced);

void note_plan(Instance& instance, const Operands& operands, const Placement& placement, const Plan& plan);

// Whether StarPU's policy chooses among the kinds of worker for the tasks that were planned for CPUs.
bool policy_places_small_tasks(const Placement& placement, const Plan& plan);

// Whether only the run will tell where the data ends up.
bool scatters_data(const Placement& placement, const Plan& plan);

} // namespace asterism::detail
