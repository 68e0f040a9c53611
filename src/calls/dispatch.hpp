// Turns a plan into StarPU tasks, and says where each may run. The tiles must have been arranged.
#pragma once

#include "schedulers/policy.hpp"
#include "src/calls/running_call.hpp"

#include <asterism/detail/testing.hpp>

namespace asterism::detail {

void submit_tasks(const std::shared_ptr<RunningCall>& running, Operands& operands, const Placement& placement,
                  const Plan& plan, const ForcedCut& forced);

policy::Prefetch prefetch_for(const Workload& workload);

// Under any policy. `turn` spreads tasks over the team's workers.
void bind_to(const Team& team, const Machine& machine, starpu_task& task, std::size_t turn, policy::Prefetch prefetch);

} // namespace asterism::detail
