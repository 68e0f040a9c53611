// The StarPU policy "asterism". A device runs the tasks that were planned for it. CPU workers run theirs, steal from
// each other, and sleep when the work is elsewhere. Any other task goes to the first worker that can run it.
#pragma once

#include <starpu.h>

namespace asterism::detail::policy {

starpu_sched_policy* definition();

// One of StarPU's policies, changed so that a worker without a task gives way to other threads. With a worker on every
// core, the program's own thread would otherwise wait a time slice after each wait. Devices also take routed tasks, and
// fetch in turn when they are crowded. Only the latest result is valid.
starpu_sched_policy* yielding(const starpu_sched_policy& original);

// StarPU must be running.
bool is_active();
// Whether route() may name a device. It may name a CPU worker only if is_active().
bool routes_to_devices();

// Whether a device starts to fetch a task's data as soon as the task is next in line. A waiting prefetch keeps its slab
// from being evicted, and StarPU serves none while an allocation fails. So on a crowded device both wait for ever.
enum class Prefetch {
  Never,
  IfRoomy, // while any call would still fit beside what the device holds
  Always,  // for a stream, whose slabs are small
};

// Sends a task to that device, or to that CPU worker unless it is busy. Its tag_id should be its call's number.
void route(starpu_task& task, int worker, Prefetch prefetch);

// False under any other policy.
bool has_tasks_for_cpus();
void wake_cpus();

// Whether no CPU worker has a task, or will have one at once.
bool cpus_are_idle();

} // namespace asterism::detail::policy
