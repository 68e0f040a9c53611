// Which kernels of a program one task runs, and with which parameters. It needs no driver.
#pragma once

#include "src/portable/launch.hpp"
#include "src/portable/source.hpp"

#include <functional>

namespace asterism::detail::portable {

// ast_settings in grid.cl.
struct KernelSettings {
  Grid grid;
  std::uint64_t first, last, chunk, parts;
  gpu::StencilTiling tiling;
  std::int32_t margins_fit, commutative, has_carry, exclusive;
};

struct KernelCall {
  const char* name;
  KernelSettings settings;
  std::size_t groups, threads;
};

struct KernelCalls {
  std::vector<KernelCall> in_order;
  std::size_t totals = 0; // the accumulators of scratch memory that they need
};

KernelCalls kernel_calls(const KernelShape& shape, std::size_t cores, const Launch& launch);

using PassBytes = std::function<void(const void*, std::size_t)>;

// Gives `pass` the bytes of each parameter in turn. `totals` is the scratch memory, as a slab.
void pass_parameters(const KernelCall& kernel, const Launch& launch, std::uintptr_t totals, const PassBytes& pass);
// How many bytes that comes to.
std::size_t parameter_bytes(const Recipe& recipe);

} // namespace asterism::detail::portable
