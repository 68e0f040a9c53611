// StarPU's workers spin when they have nothing to do. This pauses them while the program has no use for them.
#pragma once

#include "src/runtime/machine.hpp"

namespace asterism::detail {

// On an oversubscribed machine, spinning workers also give way to threads that share their core.
void start_idling(const Machine& machine);
void stop_idling();

// Whether a waiting thread can spin just now without slowing a worker.
bool may_spin();

// The workers run for as long as one of these exists.
class Awake {
public:
  Awake();
  Awake(const Awake&) = delete;
  Awake& operator=(const Awake&) = delete;
  ~Awake();
};

} // namespace asterism::detail
