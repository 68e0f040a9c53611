// A stretch of a container that has one allocation, its slab, on each memory node. Usually it is the whole container.
#pragma once

#include "src/memory/host_block.hpp"
#include "src/memory/slab_pool.hpp"

#include <starpu.h>

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>

namespace asterism::detail {

class Window {
public:
  Window(std::shared_ptr<HostBlock> host, std::size_t first_byte, std::size_t last_byte);

  [[nodiscard]] const std::shared_ptr<HostBlock>& host() const { return host_; }
  // The container's byte at which the slabs start.
  [[nodiscard]] std::size_t origin() const { return origin_; }
  [[nodiscard]] std::uintptr_t host_slab() const;

  // The slab is made for the first tile that arrives, and freed with the last. Returns 0 if the node is full.
  std::uintptr_t enter(unsigned node);
  void leave(unsigned node);

private:
  struct Residence {
    Slab memory;
    std::size_t tiles = 0;
  };

  std::shared_ptr<HostBlock> host_;
  std::size_t origin_;
  std::size_t bytes_;
  std::mutex mutex_;
  std::array<Residence, STARPU_MAXNODES> slabs_;
};

} // namespace asterism::detail
