// The ways in which a device can run a call, and the programs that those need.
#pragma once

#include "perfmodels/kernel_choice.hpp"
#include "src/cuda/source_kernels.hpp"
#include "src/opencl/backend.hpp"
#include "src/runtime/machine.hpp"

namespace asterism::detail {

struct Signature;

struct Kernel {
  KernelChoice::Pick pick{};
  std::size_t variants = 1;
  gpu::Variant variant{};
  const opencl::BuiltProgram* opencl_program = nullptr;
  const cuda::SourceProgram* cuda_program = nullptr;
};

enum class Trials { Allowed, None };

// The variant that the measurements favour or ask to try, or else the forced one unless that is 0. It builds what comes
// from source, so that no model sees that time, and throws if the build fails.
Kernel build_kernel(const Signature& signature, const Team& team, Trials trials, std::size_t forced_variant = 0);

// The same for a call that has been recorded, and so cannot be refused: a failure leaves the signature's own kernel.
Kernel pick_kernel(const Signature& signature, const Team& team, Trials trials, std::size_t forced_variant = 0);

} // namespace asterism::detail
