// The StarPU policy "asterism". A device runs the tasks that were planned for it. CPU workers run theirs, steal from
// each other, and sleep when the work is elsewhere. Any other task goes to the first worker that can run it.
#pragma once

#include <starpu.h>

namespace asterism::detail::policy {

starpu_sched_policy* definition();

// One of StarPU's policies, changed so that a worker without a task gives way to other threads. With a worker on every
// core, the program's own thread would otherwise wait a time slice after each wait. Only the latest result is valid.
starpu_sched_policy* yielding(const starpu_sched_policy& original);

// StarPU must be running.
bool is_active();

// Sends a task to that device, or to that CPU worker unless it is busy. With `prefetches`, a device starts to fetch
// the task's data as soon as the task is next in line.
void route(starpu_task& task, int worker, bool prefetches);

// Whether no CPU worker has a task, or will have one at once.
bool cpus_are_idle();

} // namespace asterism::detail::policy
