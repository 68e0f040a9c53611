#include "src/memory/window.hpp"

namespace asterism::detail {

Window::Window(std::shared_ptr<HostBlock> host, std::size_t first_byte, std::size_t last_byte)
    : host_(std::move(host)), origin_(first_byte / slab_alignment * slab_alignment), bytes_(last_byte - origin_) {}

std::uintptr_t Window::host_slab() const { return reinterpret_cast<std::uintptr_t>(host_->data() + origin_); }

std::uintptr_t Window::enter(unsigned node) {
  const std::lock_guard lock(mutex_);
  Residence& slab = slabs_[node];
  if (slab.tiles == 0) slab.memory = take_slab(node, bytes_);
  if (slab.memory.address != 0) ++slab.tiles;
  return slab.memory.address;
}

void Window::leave(unsigned node) {
  const std::lock_guard lock(mutex_);
  Residence& slab = slabs_[node];
  if (--slab.tiles == 0) give_back_slab(node, slab.memory);
}

} // namespace asterism::detail
