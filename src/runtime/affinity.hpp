// Under OMP_PROC_BIND or OMP_PLACES, OpenMP binds the program's thread to one core. StarPU would take that for all that
// the process has, and new threads would inherit it.
#pragma once

#include <sched.h>

#include <cstddef>

namespace asterism::detail {

// For as long as it exists, the thread may run on all of OpenMP's places too. They lie within what the process was
// given.
class OnAllCores {
public:
  OnAllCores();
  OnAllCores(const OnAllCores&) = delete;
  OnAllCores& operator=(const OnAllCores&) = delete;
  ~OnAllCores();

private:
  cpu_set_t before_{};
  bool has_changed_ = false;
};

// Moves this thread to another core if it is on that one. It stays free to come back.
void leave_core(int core);

// Those that this thread may run on. StarPU need not be running.
std::size_t cores_of_this_thread();

} // namespace asterism::detail
