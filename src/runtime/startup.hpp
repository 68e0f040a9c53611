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

// For a program that nvcc has no part in: why its GPUs are left to OpenCL. Empty if NVRTC is to build their kernels.
std::string why_not_cuda_from_source(bool has_opencl_bodies);

// Starts StarPU, or joins the one that the program has started. Each call needs a starpu_shutdown().
void start_starpu(WorkerKinds kinds, const OwnGpus& own_gpus);

// The one that is chosen, and all that STARPU_SCHED may name.
std::string policy_name();
std::string policy_names();

} // namespace asterism::detail
