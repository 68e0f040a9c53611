// Turns a call's schedule into StarPU tasks, and says where each may run.
#pragma once

#include "schedulers/policy.hpp"
#include "src/execute/running_call.hpp"

namespace asterism::detail {

// Needs the submission mutex. The result counts down when the call has ended. Pinning is slow, and is left to the
// caller.
std::shared_ptr<Countdown> start_tasks(Op& op, CallSchedule& schedule, std::vector<std::shared_ptr<HostBlock>>& to_pin);

policy::Prefetch prefetch_for(const Workload& workload);

// Under any policy. `turn` spreads tasks over the team's workers.
void bind_to(const Team& team, const Machine& machine, starpu_task& task, std::size_t turn, policy::Prefetch prefetch);

} // namespace asterism::detail
