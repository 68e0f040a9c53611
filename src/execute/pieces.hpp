// Runs pieces of a call, whether for a task of its own or within a batch.
#pragma once

#include "src/record/op.hpp"

namespace asterism::detail {

// The pieces [first, last) of a cut, with the arguments' addresses as Op::address_arguments() gives them.
struct Pieces {
  const Op& op;
  Pass pass;
  std::span<const std::size_t> cut;
  std::size_t first, last;
  std::span<void* const> data;
};

// One by one.
void run_on_cpu(const Pieces& pieces, cpu::Traffic traffic);

// For a codelet: queues them all as one, which must not be empty. A fold leaves its total in `total`. With `fused`,
// they are those of the last of the fused calls.
void launch_on_device(const Pieces& pieces, const Team& device, const Kernel& kernel,
                      std::span<const Location> locations, void* total, const portable::FusedLaunch* fused = nullptr);

} // namespace asterism::detail
