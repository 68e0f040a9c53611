// StarPU's configuration.
#pragma once

#include <optional>
#include <vector>

namespace asterism::detail {

enum class Staffing { All, NoCuda, OneCpu };

// Starts StarPU, or joins the one that the program has started. Each call needs a starpu_shutdown().
void start_starpu(Staffing staffing, const std::optional<std::vector<unsigned>>& own_gpus);

} // namespace asterism::detail
