// Ranks on one machine that were not given cores and GPUs of their own divide them. All ranks call both functions.
#pragma once

#include "src/mpi/transport.hpp"
#include "src/runtime/startup.hpp"

namespace asterism::detail {

// Binds the calling thread, whose binding StarPU then takes for its own.
// It returns false if the rank is left to share them, or a quota on them.
bool take_own_cores(Transport& transport);

OwnGpus take_own_gpus(Transport& transport, bool may_use_cuda);

} // namespace asterism::detail
