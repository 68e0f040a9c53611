// StarPU's workers spin when they have nothing to do. This pauses them while the program has no use for them.
#pragma once

#include "src/runtime/machine.hpp"

#include <chrono>

namespace asterism::detail {

// On an oversubscribed machine, spinning workers also give way to threads that share their core.
void start_idling(const Machine& machine);
void stop_idling();

// How long a waiting thread may spin, as things stand, without slowing the workers much.
std::chrono::microseconds longest_spin();

// The workers run for as long as one of these exists.
class Awake {
public:
  Awake();
  Awake(const Awake&) = delete;
  Awake& operator=(const Awake&) = delete;
  ~Awake();
};

} // namespace asterism::detail
