// Turns a call's schedule into StarPU tasks, and says where each may run.
#pragma once

#include "schedulers/policy.hpp"
#include "src/execute/running_call.hpp"

namespace asterism::detail {

// What starting tasks leaves to be done without the submission mutex.
struct UnlockedWork {
  [[nodiscard]] bool empty() const { return to_pin.empty() && to_end.empty(); }
  void run();

  std::vector<std::shared_ptr<HostBlock>> to_pin;   // which is slow
  std::vector<std::shared_ptr<RunningCall>> to_end; // which destroys a function, and that may do anything
};

// Needs the submission mutex. The result counts down when the call has ended.
std::shared_ptr<Countdown> start_tasks(Op& op, CallSchedule& schedule, UnlockedWork& unlocked_work);

policy::Prefetch prefetch_for(const Workload& workload);

// Under any policy. `turn` spreads tasks over the team's workers.
void bind_to(const Team& team, const Machine& machine, starpu_task& task, std::size_t turn, policy::Prefetch prefetch);

} // namespace asterism::detail
