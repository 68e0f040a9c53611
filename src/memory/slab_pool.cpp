#include "src/memory/slab_pool.hpp"

#include "src/memory/starvation.hpp"

#include <starpu.h>

#include <algorithm>

namespace asterism::detail {
namespace {

constexpr std::size_t most_spare_slabs = 128;
constexpr std::size_t most_spare_on_a_device = std::size_t{2} << 30;

// We keep StarPU's count of the memory ourselves, since it goes on counting an allocation that the driver has refused.
std::uintptr_t allocate(unsigned node, std::size_t bytes) {
  if (starpu_memory_allocate(node, bytes, 0) != 0) return 0;
  const std::uintptr_t address = starpu_malloc_on_node_flags(node, bytes, STARPU_MALLOC_PINNED);
  if (address != 0) return address;
  starpu_memory_deallocate(node, bytes);
  note_refused_allocation(node, bytes);
  return 0;
}

void release(unsigned node, const Slab& slab) {
  starpu_free_on_node_flags(node, slab.address, slab.bytes, STARPU_MALLOC_PINNED);
  starpu_memory_deallocate(node, slab.bytes);
}

// Needs the mutex.
void trim(SlabPool& pool, unsigned node, std::size_t most_bytes) {
  for (; pool.bytes > most_bytes || pool.spare.size() > most_spare_slabs; pool.spare.pop_front()) {
    release(node, pool.spare.front());
    pool.bytes -= pool.spare.front().bytes;
  }
}

} // namespace

Slab take_slab(unsigned node, std::size_t bytes) {
  SlabPool& pool = slab_pool(node);
  const std::lock_guard lock(pool.mutex);
  const auto fitting = std::ranges::find_if(
      pool.spare, [&](const Slab& slab) { return slab.bytes >= bytes && slab.bytes - bytes <= bytes / 8; });
  if (fitting != pool.spare.end()) {
    const Slab slab = *fitting;
    pool.spare.erase(fitting);
    pool.bytes -= slab.bytes;
    return slab;
  }
  Slab slab{allocate(node, bytes), bytes};
  if (slab.address != 0 || pool.spare.empty()) return slab;
  trim(pool, node, 0);
  slab.address = allocate(node, bytes);
  return slab;
}

void give_back_slab(unsigned node, const Slab& slab) {
  const starpu_ssize_t total = starpu_memory_get_total(node);
  const std::size_t room =
      total > 0 ? std::min(static_cast<std::size_t>(total) / 2, most_spare_on_a_device) : most_spare_on_a_device;
  if (slab.bytes > room) return release(node, slab);
  SlabPool& pool = slab_pool(node);
  const std::lock_guard lock(pool.mutex);
  pool.spare.push_back(slab);
  pool.bytes += slab.bytes;
  trim(pool, node, room);
}

void free_spare_slabs() {
  for (unsigned node = 0; node < starpu_memory_nodes_get_count(); ++node) {
    SlabPool& pool = slab_pool(node);
    const std::lock_guard lock(pool.mutex);
    trim(pool, node, 0);
  }
}

} // namespace asterism::detail
