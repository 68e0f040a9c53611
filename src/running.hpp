// What any part may ask of the Runtime, which starts at first use and stops at exit.
#pragma once

#include "schedulers/spin_lock.hpp"
#include "src/runtime/machine.hpp"

#include <mutex>

namespace asterism::detail {

// Starts the runtime if need be. Throws when called from a user function, where waiting would abort or hang.
const Machine& running_machine();

// Held while a call or a view enters StarPU's queues, so that all its tiles see it at the same place in the order.
// Nothing waits while holding it.
PatientMutex& submission_mutex();

bool on_worker_thread();
// Not in the child of a fork.
bool workers_are_running();

// While one exists, its thread runs a user's function and counts as a worker.
class ActingWorker {
public:
  ActingWorker();
  ActingWorker(const ActingWorker&) = delete;
  ActingWorker& operator=(const ActingWorker&) = delete;
  ~ActingWorker();
};

} // namespace asterism::detail
