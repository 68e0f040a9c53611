// Keeps a few freed slabs of each device for the next ones. Freeing device memory waits for all transfers and kernels,
// which would stall a stream of tiles or a loop with a temporary container.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>

namespace asterism::detail {

struct Slab {
  std::uintptr_t address = 0; // a cl_mem on an OpenCL node; 0 if the node is full
  std::size_t bytes = 0;
};

struct SlabPool {
  std::mutex mutex;
  std::deque<Slab> spare; // oldest first
  std::size_t bytes = 0;
};

SlabPool& slab_pool(unsigned node);

Slab take_slab(unsigned node, std::size_t bytes);
void give_back_slab(unsigned node, const Slab& slab);

// For when no tile is left.
void free_spare_slabs();

} // namespace asterism::detail
