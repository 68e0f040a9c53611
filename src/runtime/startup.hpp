// StarPU's configuration.
#pragma once

namespace asterism::detail {

enum class Staffing { All, NoCuda, OneCpu };

// Starts StarPU, or joins the one that the program has started. Each call needs a starpu_shutdown().
void start_starpu(Staffing staffing);

} // namespace asterism::detail
