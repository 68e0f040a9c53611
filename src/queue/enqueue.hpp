// The queueing stage, as the thread that makes a call goes through it.
#pragma once

#include "src/record/op.hpp"

namespace asterism::detail {

// Throws if the call would wait for a view that this thread has open.
void check_views(const Call& call);

// Adds the op to this thread's queue, and starts what should wait no longer. If the op has a result or directions,
// that includes the op. `turn` is given up once the op has its place in the order.
void enqueue(Op op, Turn turn = {});

} // namespace asterism::detail
