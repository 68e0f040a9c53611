// Which kernels of a program one task runs, and with which settings. It needs no driver.
#pragma once

#include "src/portable/launch.hpp"

#include <asterism/codelets/common/kernel_shape.hpp>

namespace asterism::detail::portable {

struct KernelCall {
  gpu::KernelName name;
  gpu::KernelSettings settings;
  std::size_t groups, threads;
};

struct KernelCalls {
  [[nodiscard]] std::span<KernelCall> in_order() { return std::span(calls).first(count); }

  std::array<KernelCall, 3> calls;
  std::size_t count = 0;
  std::size_t totals = 0; // the accumulators of scratch memory that they need
};

struct DeviceTraits {
  std::size_t cores = 1;
  bool last_group_joins = false; // see totals.cl
};

KernelCalls kernel_calls(const gpu::KernelShape& shape, const DeviceTraits& device, const Launch& launch);

} // namespace asterism::detail::portable
