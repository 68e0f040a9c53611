#include "src/memory/window.hpp"

namespace asterism::detail {

Window::Window(std::shared_ptr<HostBlock> host, std::size_t first_byte, std::size_t last_byte)
    : host_(std::move(host)), origin_(first_byte / slab_alignment * slab_alignment), bytes_(last_byte - origin_) {}

std::uintptr_t Window::host_slab() const { return reinterpret_cast<std::uintptr_t>(host_->data() + origin_); }

std::uintptr_t Window::enter(unsigned node) {
  const std::lock_guard lock(mutex_);
  Slab& slab = slabs_[node];
  if (slab.tiles == 0) slab.address = starpu_malloc_on_node(node, bytes_);
  if (slab.address != 0) ++slab.tiles;
  return slab.address;
}

void Window::leave(unsigned node) {
  const std::lock_guard lock(mutex_);
  Slab& slab = slabs_[node];
  if (--slab.tiles == 0) starpu_free_on_node(node, slab.address, bytes_);
}

} // namespace asterism::detail
