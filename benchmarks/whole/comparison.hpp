// Times one case, and prints its line.
#pragma once

#include "options.hpp"

namespace whole {

struct Outcome {
  bool results_agree = true;
  double over_plain = 0; // 0 if the peers were not timed
};

// The peer is CUDA if the runtime has such a worker. This starts the runtime.
bool peer_is_cuda();

Outcome compare_with_peers(const Case& chosen, const Options& options);

// Must come before any other call of the process.
Outcome time_first_run(const Case& chosen);

} // namespace whole
