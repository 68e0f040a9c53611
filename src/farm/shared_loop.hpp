// A job runs its own calls piece by piece, and threads that have run out of jobs take pieces too. Handing such calls to
// the workers would cost two changes of thread each, and wake workers on cores where jobs are running.
#pragma once

#include <cstddef>
#include <functional>

namespace asterism::detail {

// Runs piece(0) to piece(count - 1), and gives the time that all threads spent. After an exception no piece starts.
double run_shared(std::size_t count, const std::function<void(std::size_t)>& piece);

// For a thread with a core. It takes pieces of others' loops until none has come for a moment, or `must_leave()`.
void join_shared_loops(bool (*must_leave)());

// Wakes a thread that will call that, unless enough are on their way. The farms' pool defines it.
void ask_for_a_helper();

} // namespace asterism::detail
