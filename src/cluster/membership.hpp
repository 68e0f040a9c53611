// How a rank joins the others as its runtime starts, and leaves them.
#pragma once

#include "src/runtime/machine.hpp"
#include "src/runtime/startup.hpp"

namespace asterism::detail {

// Before StarPU starts. Ranks on one machine that see the same cores and GPUs divide them: this binds the calling
// thread to its rank's cores, and gives its GPUs.
OwnGpus connect_to_ranks(bool may_use_cuda);

// Once StarPU runs.
void meet_ranks(const Machine& machine);

// At exit, or when the program ends MPI.
void leave_ranks();

// For on_exit(). Ends the job if this rank fails while the others go on, perhaps to an MPI call of the program's own.
void watch_exit(int status, void* unused);

} // namespace asterism::detail
