// StarPU's configuration.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace asterism::detail {

enum class WorkerKinds { All, NoCuda, OneCpu };

// StarPU's numbers for the GPUs that this process may take. Without a list it may take all.
struct OwnGpus {
  std::optional<std::vector<unsigned>> cuda{}, opencl{};
};

// Starts StarPU, or joins the one that the program has started. Each call needs a starpu_shutdown().
void start_starpu(WorkerKinds kinds, const OwnGpus& own_gpus);

// The one that is chosen, and all that STARPU_SCHED may name.
std::string policy_name();
std::string policy_names();

} // namespace asterism::detail
