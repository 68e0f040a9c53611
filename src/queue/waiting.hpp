// Ways to wait for calls. Each first starts those that are still queued, and runs this thread's batches meanwhile.
#pragma once

#include "src/memory/storage.hpp"

namespace asterism::detail {

// Those made so far, by any thread.
void wait_for_all_calls();
// Those of this thread's job, or outside a farm of the thread.
void wait_for_own_calls();
// Only for those up to that one, while the later ones run. Returns false if its patience has run out.
bool wait_for_own_calls(CallNumber up_to, std::chrono::duration<double> patience);
void start_own_calls();
// The same for a job that has returned, which then gives up its queue.
void finish_calls_of(Job& job);

// For other work of this thread that those waits must include.
void count_as_a_call(std::shared_ptr<Countdown> ended);

// For one that has been started.
void wait_for_call(std::shared_ptr<Countdown> ended);
// For a view that is about to wait for those. It never waits for a call that cannot start.
void help_with_calls_on(Storage& storage);

// Waits while containers that are gone, but that calls still need, take much memory.
void hold_back_allocations();

} // namespace asterism::detail
