// An empty task reads the old tiles and writes the new ones on one node. They share a slab there, so StarPU then
// rightly believes that the new tiles hold the data.
#include "src/memory/retile.hpp"

#include "src/memory/handles.hpp"

#include <algorithm>
#include <vector>

namespace asterism::detail {
namespace {

struct Retiling {
  std::vector<Tile*> old_tiles;
  std::vector<Tile*> new_tiles;
  std::span<int> nodes;
};

// A device wins a tie, since StarPU would otherwise forget its copy.
int node_with_most_of(const std::vector<Tile*>& tiles) {
  unsigned best = STARPU_MAIN_RAM;
  std::size_t most = 1;
  for (unsigned node = 0; node < starpu_memory_nodes_get_count(); ++node) {
    std::size_t bytes = 0;
    for (const Tile* tile : tiles) {
      int valid = 0;
      starpu_data_query_status(tile->handle, static_cast<int>(node), nullptr, &valid, nullptr);
      if (valid != 0) bytes += tile->last_byte - tile->first_byte;
    }
    if (bytes < most || starpu_node_get_kind(node) == STARPU_DISK_RAM) continue;
    best = node;
    most = bytes;
  }
  return static_cast<int>(best);
}

// Runs when the calls before have ended, so the data's place is known.
void choose_node(void* argument) {
  const auto& retiling = *static_cast<Retiling*>(argument);
  std::ranges::fill(retiling.nodes, node_with_most_of(retiling.old_tiles));
}

void hand_over(void** /*buffers*/, void* argument) {
  const std::unique_ptr<Retiling> retiling(static_cast<Retiling*>(argument));
  FailureMark latest;
  for (Tile* tile : retiling->old_tiles) {
    tile->replaced = true;
    if (tile->mark.call > latest.call) latest = tile->mark;
  }
  for (Tile* tile : retiling->new_tiles) tile->mark = latest;
}

// Without an estimate, dmda would stop looking at where data is.
starpu_perfmodel* negligible_cost() {
  static starpu_perfmodel model = [] {
    starpu_perfmodel made{};
    made.type = STARPU_PER_ARCH;
    made.symbol = "asterism_retile";
    made.arch_cost_function = [](starpu_task* /*task*/, starpu_perfmodel_arch* /*arch*/, unsigned /*impl*/) {
      return 1.0;
    };
    return made;
  }();
  return &model;
}

// The nodes of a task's data are part of its codelet, so each task has its own, in a block that StarPU frees last.
starpu_codelet* make_codelet(starpu_task& task, std::size_t tiles) {
  task.callback_arg = std::calloc(1, sizeof(starpu_codelet) + tiles * sizeof(int));
  task.callback_arg_free = 1;
  auto* const codelet = static_cast<starpu_codelet*>(task.callback_arg);
  codelet->cpu_funcs[0] = codelet->cuda_funcs[0] = codelet->opencl_funcs[0] = hand_over;
  codelet->nbuffers = STARPU_VARIABLE_NBUFFERS;
  codelet->specific_nodes = 1;
  codelet->dyn_nodes = reinterpret_cast<int*>(codelet + 1);
  codelet->model = negligible_cost();
  codelet->name = "retile";
  return codelet;
}

} // namespace

void retile(std::span<Tile* const> old_tiles, std::span<Tile* const> new_tiles, Handover handover) {
  std::vector<TileUse> uses;
  for (Tile* tile : old_tiles) uses.push_back({tile, STARPU_RW});
  for (Tile* tile : new_tiles) uses.push_back({tile, STARPU_W});
  starpu_task& task = *starpu_task_create();
  task.cl = make_codelet(task, uses.size());
  attach(task, uses);
  auto* const retiling = new Retiling{
      {old_tiles.begin(), old_tiles.end()}, {new_tiles.begin(), new_tiles.end()}, {task.cl->dyn_nodes, uses.size()}};
  std::ranges::fill(retiling->nodes, STARPU_MAIN_RAM);
  task.cl_arg = retiling;
  if (handover == Handover::WhereTheDataIs) {
    task.prologue_callback_func = choose_node;
    task.prologue_callback_arg = retiling;
  }
  // Every kind of worker can run it, so it is never refused.
  [[maybe_unused]] const int status = starpu_task_submit(&task);
  for (const Tile* tile : old_tiles) tile->unregister_later();
}

} // namespace asterism::detail
