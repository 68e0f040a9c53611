// StarPU's configuration.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace asterism::detail {

enum class WorkerKinds { All, NoCuda, OneCpu };

// Starts StarPU, or joins the one that the program has started. Each call needs a starpu_shutdown().
void start_starpu(WorkerKinds kinds, const std::optional<std::vector<unsigned>>& own_gpus);

// The one that is chosen, and all that STARPU_SCHED may name.
std::string policy_name();
std::string policy_names();

} // namespace asterism::detail
