// A tile is the unit of coherence: a StarPU handle for a range of a container, living inside its window's slabs.
#pragma once

#include "src/memory/location.hpp"
#include "src/memory/window.hpp"
#include "src/runtime/failure.hpp"
#include "src/runtime/ledger.hpp"

namespace asterism::detail {

struct Tile {
  // Its contents are then those of the host block.
  static Tile* make(std::shared_ptr<Window> window, std::size_t first_byte, std::size_t last_byte);

  // Both delete the tile: the first when its tasks have ended, the second now, after bringing its contents home.
  void unregister_later() const;
  void unregister_now() const;
  static void wait_until_all_are_gone();

  // Ends one acquisition on the host, and may delete the tile. If another thread is ending one, that thread ends this
  // one too, so it may outlast the call by a moment.
  void release() const;

  // Only a hint, unless the tile is held or has no task pending.
  [[nodiscard]] bool is_valid_on(unsigned node) const;

  std::shared_ptr<Window> window;
  std::size_t first_byte = 0;
  std::size_t last_byte = 0;
  starpu_data_handle_t handle = nullptr;

  FailureMark mark;                          // guarded by the handle's access modes, like the contents
  std::atomic<Account*> account = nullptr;   // who is charged for moving it
  std::atomic<bool> is_vacant = false;       // other tiles own its bytes, still or by now, so it must not be copied
  std::atomic<bool> host_is_current = false; // though StarPU thinks not, since it has taken over from other tiles
  std::uint64_t start_needed_at = 0;         // the last use of its container that wanted a boundary here
  std::shared_ptr<std::atomic<int>> pending_releases = std::make_shared<std::atomic<int>>(0);
};

// How long this thread has been kept busy by transfers and allocations. A device's thread cannot see a kernel end
// meanwhile.
double seconds_spent_on_memory();

// `buffer` is a tile as StarPU passes it to a codelet.
Location locate(const void* buffer);

} // namespace asterism::detail
