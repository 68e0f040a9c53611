// Plans a call on its own, which may then be shared among teams. All of it needs the submission mutex.
#pragma once

#include "src/plan/meter.hpp"

namespace asterism::detail {

// The plan's teams are those of the signature's placement. A forced cut gives a plan that names no team.
struct CallSchedule {
  Plan plan;
  Situation situation; // without its data
  cpu::Traffic traffic;
  bool kinds_take_turns = false; // the tasks go to the kinds of worker in turn, whatever the policy would do
  bool suits_a_batch = false;    // CPUs take it all, and it is so short that tasks would slow it
};

CallSchedule schedule_call(const Op& op);

// Notes where the plan will leave the data.
void note_plan(const Op& op, const Plan& plan);

// Whether StarPU's policy chooses among the kinds of worker for the tasks that were planned for CPUs.
bool policy_places_small_tasks(const Placement& placement, const Plan& plan);

bool may_use_a_device(const Placement& placement, const Plan& plan);
// Whether the operand passes through a device piece by piece.
bool streams(const Operand& operand, const Placement& placement, const Plan& plan);

// Whether only the run will tell where the data ends up.
bool scatters_data(const Placement& placement, const Plan& plan);

} // namespace asterism::detail
