// StarPU's workers spin when they have nothing to do. This pauses them while the program has no use for them.
#pragma once

namespace asterism::detail {

// With `yield`, spinning workers also give way to threads that share their core.
void start_idling(bool yield);
void stop_idling();

// The workers run for as long as one of these exists.
class Awake {
public:
  Awake();
  Awake(const Awake&) = delete;
  Awake& operator=(const Awake&) = delete;
  ~Awake();
};

} // namespace asterism::detail
