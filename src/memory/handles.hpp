// Names any number of tiles on a StarPU task, and submits it.
#pragma once

#include "src/memory/tile.hpp"

#include <array>
#include <cstdlib>
#include <span>

namespace asterism::detail {

struct TileUse {
  Tile* tile;
  starpu_data_access_mode mode;
};

// StarPU looks up a node for each handle, even past the end of a codelet's own few. It ignores what it finds.
inline void allow_any_tiles(starpu_codelet& codelet) {
  static std::array<int, std::size_t{1} << 20> nodes;
  codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
  codelet.dyn_nodes = nodes.data();
}

// For a task that only keeps its place in the order of the accesses, and needs no worker and no transfer.
inline starpu_codelet* gate_codelet() {
  static starpu_codelet codelet = [] {
    starpu_codelet made{};
    made.where = STARPU_NOWHERE;
    allow_any_tiles(made);
    made.name = "gate";
    return made;
  }();
  return &codelet;
}

// The task's codelet must allow any tiles. None may be named twice.
inline void attach(starpu_task& task, std::span<const TileUse> uses) {
  task.nbuffers = static_cast<int>(uses.size());
  starpu_data_handle_t* handles = task.handles;
  starpu_data_access_mode* modes = task.modes;
  if (uses.size() > STARPU_NMAXBUFS) {
    // StarPU frees these with the task.
    handles = task.dyn_handles = static_cast<starpu_data_handle_t*>(std::calloc(uses.size(), sizeof(void*)));
    modes = task.dyn_modes = static_cast<starpu_data_access_mode*>(std::calloc(uses.size(), sizeof(*modes)));
  }
  for (const TileUse& use : uses) {
    *handles++ = use.tile->handle;
    *modes++ = use.mode;
  }
}

// A worker exists for every task of ours, and its lack is the only reason for StarPU to refuse one.
inline void submit_task(starpu_task* task) { [[maybe_unused]] const int status = starpu_task_submit(task); }

} // namespace asterism::detail
