#include "src/memory/tile.hpp"

#include "src/trace/recorder.hpp"

#include <chrono>
#include <cstdio>
#include <thread>

namespace asterism::detail {
namespace {

constinit std::atomic<std::size_t> live_tiles = 0;

constinit thread_local double memory_seconds = 0;

class MemoryTimer {
public:
  MemoryTimer() = default;
  MemoryTimer(const MemoryTimer&) = delete;
  MemoryTimer& operator=(const MemoryTimer&) = delete;
  ~MemoryTimer() { memory_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }

  [[nodiscard]] std::chrono::steady_clock::time_point began() const { return began_; }

private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

// A tile on one memory node.
struct Replica {
  Tile* tile;
  std::uintptr_t slab;
};

Replica& replica(void* interface) { return *static_cast<Replica*>(interface); }

Replica& replica(starpu_data_handle_t handle, unsigned node) {
  return replica(starpu_data_get_interface_on_node(handle, node));
}

std::size_t bytes_of(const Tile& tile) { return tile.last_byte - tile.first_byte; }

std::size_t size_of(starpu_data_handle_t handle) { return bytes_of(*replica(handle, STARPU_MAIN_RAM).tile); }

void register_replicas(starpu_data_handle_t handle, int home_node, void* interface) {
  Tile* const tile = replica(interface).tile;
  for (int node = 0; node < STARPU_MAXNODES; ++node)
    replica(handle, static_cast<unsigned>(node)) = {tile, node == home_node ? tile->window->host_slab() : 0};
}

void delete_tile(starpu_data_handle_t handle) {
  trace::forget(handle);
  delete replica(handle, STARPU_MAIN_RAM).tile;
  --live_tiles;
}

starpu_ssize_t allocate(void* interface, unsigned node) {
  const MemoryTimer timer;
  Replica& here = replica(interface);
  here.slab = here.tile->window->enter(node);
  return here.slab == 0 ? -ENOMEM : static_cast<starpu_ssize_t>(bytes_of(*here.tile));
}

void deallocate(void* interface, unsigned node) {
  Replica& here = replica(interface);
  here.tile->window->leave(node);
  here.slab = 0;
}

int copy(void* from, unsigned from_node, void* to, unsigned to_node, void* async_data) {
  const Tile& tile = *replica(from).tile;
  if (tile.is_vacant || (to_node == STARPU_MAIN_RAM && (tile.host_is_current || tile.window->host()->is_read_only())))
    return 0;
  const MemoryTimer timer;
  const auto involves = [&](starpu_node_kind kind) {
    return starpu_node_get_kind(from_node) == kind || starpu_node_get_kind(to_node) == kind;
  };
  if (involves(STARPU_CPU_RAM)) tile.window->host()->map({tile.first_byte, tile.last_byte});
  if (involves(STARPU_CUDA_RAM) && involves(STARPU_CPU_RAM)) tile.window->host()->before_cuda_transfer(bytes_of(tile));
  count_transfer(tile.account, bytes_of(tile), starpu_node_get_kind(to_node) == STARPU_CPU_RAM);
  const ByteRange pinned = tile.window->host()->pinned_part();
  int status = 0;
  std::size_t first = tile.first_byte;
  for (const std::size_t last : {pinned.first, pinned.last, tile.last_byte}) {
    if (last <= first || last > tile.last_byte) continue;
    const std::size_t offset = first - tile.window->origin();
    const int of_part = starpu_interface_copy(replica(from).slab, offset, from_node, replica(to).slab, offset, to_node,
                                              last - first, async_data);
    if (of_part != 0) status = of_part;
    first = last;
  }
  trace::add_transfer(tile.handle, from_node, to_node, bytes_of(tile), timer.began(), status == 0);
  return status;
}

starpu_data_interface_ops make_interface() {
  static constinit starpu_data_copy_methods copy_methods{};
  copy_methods.any_to_any = copy;
  static constinit char name[] = "asterism_tile";
  starpu_data_interface_ops ops{};
  ops.register_data_handle = register_replicas;
  ops.unregister_data_handle = delete_tile;
  ops.allocate_data_on_node = allocate;
  ops.free_data_on_node = deallocate;
  ops.copy_methods = &copy_methods;
  ops.get_size = size_of;
  ops.footprint = [](starpu_data_handle_t handle) { return static_cast<std::uint32_t>(size_of(handle)); };
  // A tile's place in its slab is its own: StarPU must neither cache it nor hand it to a look-alike.
  ops.compare = [](void* /*a*/, void* /*b*/) { return 0; };
  ops.dontcache = 1;
  ops.describe = [](void* interface, char* text, std::size_t size) -> starpu_ssize_t {
    return std::snprintf(text, size, "T%zu", bytes_of(*replica(interface).tile));
  };
  ops.interfaceid = STARPU_UNKNOWN_INTERFACE_ID;
  ops.interface_size = sizeof(Replica);
  ops.name = name;
  return ops;
}

} // namespace

Tile* Tile::make(std::shared_ptr<Window> window, std::size_t first_byte, std::size_t last_byte) {
  static starpu_data_interface_ops ops = make_interface();
  auto* const tile = new Tile;
  tile->window = std::move(window);
  tile->first_byte = first_byte;
  tile->last_byte = last_byte;
  ++live_tiles;
  Replica home{tile, 0};
  starpu_data_register(&tile->handle, STARPU_MAIN_RAM, &home, &ops);
  // A program may have changed StarPU's default. The setter takes the handle's two locks in the reverse of the usual
  // order, which is safe only while no other thread knows the handle.
  if (starpu_data_get_sequential_consistency_flag(tile->handle) == 0)
    starpu_data_set_sequential_consistency_flag(tile->handle, 1);
  starpu_data_set_name(tile->handle, "tile");
  return tile;
}

void Tile::unregister_later() const { starpu_data_unregister_submit(handle); }

void Tile::unregister_now() const { starpu_data_unregister(handle); }

void Tile::wait_until_all_are_gone() {
  while (live_tiles > 0) std::this_thread::yield();
}

// StarPU counts the holders that waited, but subtracts also those that only tried. If one of each releases at the same
// time, its count wraps, and a later writer waits for ever. A lock would not do, since a release runs callbacks.
void Tile::release() const {
  const std::shared_ptr<std::atomic<int>> pending = pending_releases;
  if ((*pending)++ > 0) return;
  starpu_data_handle_t released = handle;
  do starpu_data_release(released);
  while (--*pending > 0);
}

bool Tile::is_valid_on(unsigned node) const {
  int valid = 0;
  starpu_data_query_status(handle, static_cast<int>(node), nullptr, &valid, nullptr);
  return valid != 0;
}

double seconds_spent_on_memory() { return memory_seconds; }

void* Location::address() const {
  return reinterpret_cast<void*>(slab + static_cast<std::uintptr_t>(offset)); // NOLINT(performance-no-int-to-ptr)
}

Location locate(const void* buffer) {
  const auto& here = *static_cast<const Replica*>(buffer);
  return {here.slab, -static_cast<std::int64_t>(here.tile->window->origin())};
}

} // namespace asterism::detail
