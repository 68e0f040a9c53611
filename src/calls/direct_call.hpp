// Runs a short call on the calling thread, which is sooner done than handed to a worker.
#pragma once

#include "src/calls/running_call.hpp"

namespace asterism::detail {

// Takes all of the call's tiles on the host, or none. Needs the submission mutex.
[[nodiscard]] bool hold_for_direct_call(Operands& operands);

// Releases them again. Call it without the mutex.
void run_directly(const std::shared_ptr<RunningCall>& running, const Operands& operands);

} // namespace asterism::detail
