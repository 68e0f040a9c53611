// An empty task reads the old tiles and writes the new ones on one node. They share a slab there, so StarPU then
// rightly believes that the new tiles hold the data.
#include "src/memory/retile.hpp"

#include "schedulers/policy.hpp"
#include "src/memory/handles.hpp"

#include <algorithm>
#include <vector>

namespace asterism::detail {
namespace {

struct Retiling {
  std::vector<Tile*> old_tiles;
  std::vector<Tile*> new_tiles;
  starpu_task* task;
  std::span<int> nodes;
  bool replaces = true;
  bool host_is_current = false;
};

// A device wins a tie, since StarPU would otherwise forget its copy.
int node_with_most_of(const std::vector<Tile*>& tiles) {
  unsigned best = STARPU_MAIN_RAM;
  std::size_t most = 1;
  for (unsigned node = 0; node < starpu_memory_nodes_get_count(); ++node) {
    std::size_t bytes = 0;
    for (const Tile* tile : tiles)
      if (tile->is_valid_on(node)) bytes += tile->last_byte - tile->first_byte;
    if (bytes < most || starpu_node_get_kind(node) == STARPU_DISK_RAM) continue;
    best = node;
    most = bytes;
  }
  return static_cast<int>(best);
}

// Runs when the calls before have ended, so the data's place is known.
void choose_node(void* argument) {
  auto& retiling = *static_cast<Retiling*>(argument);
  const int node = node_with_most_of(retiling.old_tiles);
  std::ranges::fill(retiling.nodes, node);
  // From another worker it would hold device memory that the device's own task may be waiting for, and wait for that.
  for (unsigned worker = 0; node != STARPU_MAIN_RAM && worker < starpu_worker_get_count(); ++worker) {
    if (static_cast<int>(starpu_worker_get_memory_node(worker)) != node) continue;
    retiling.task->workerid = worker;
    if (policy::routes_to_devices()) policy::route(*retiling.task, static_cast<int>(worker), policy::Prefetch::Never);
    else retiling.task->execute_on_a_specific_worker = 1;
  }
  retiling.host_is_current = std::ranges::all_of(
      retiling.old_tiles, [](const Tile* tile) { return tile->host_is_current || tile->is_valid_on(STARPU_MAIN_RAM); });
}

void hand_over(void** /*buffers*/, void* argument) {
  const std::unique_ptr<Retiling> retiling(static_cast<Retiling*>(argument));
  FailureMark latest;
  for (Tile* tile : retiling->old_tiles) {
    if (retiling->replaces) tile->is_vacant = true;
    if (tile->mark.call > latest.call) latest = tile->mark;
  }
  for (Tile* tile : retiling->new_tiles) {
    tile->mark = latest;
    tile->is_vacant = false;
    tile->host_is_current = retiling->host_is_current;
  }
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

void submit_handover(std::span<Tile* const> old_tiles, std::span<Tile* const> new_tiles, Handover handover,
                     bool replaces) {
  std::vector<TileUse> uses;
  for (Tile* tile : old_tiles) uses.push_back({tile, replaces ? STARPU_RW : STARPU_R});
  for (Tile* tile : new_tiles) uses.push_back({tile, STARPU_W});
  starpu_task& task = *starpu_task_create();
  task.cl = make_codelet(task, uses.size());
  attach(task, uses);
  auto* const retiling = new Retiling{{old_tiles.begin(), old_tiles.end()},
                                      {new_tiles.begin(), new_tiles.end()},
                                      &task,
                                      {task.cl->dyn_nodes, uses.size()},
                                      replaces};
  std::ranges::fill(retiling->nodes, STARPU_MAIN_RAM);
  task.cl_arg = retiling;
  if (handover == Handover::WhereTheDataIs) {
    task.prologue_callback_func = choose_node;
    task.prologue_callback_arg = retiling;
  }
  submit_task(&task);
}

} // namespace

void retile(std::span<Tile* const> old_tiles, std::span<Tile* const> new_tiles, Handover handover) {
  // A prefetch makes a device their owner before they hold anything. Evicting one would then write over the host's
  // data.
  for (Tile* tile : new_tiles) tile->is_vacant = true;
  submit_handover(old_tiles, new_tiles, handover, true);
  for (const Tile* tile : old_tiles) tile->unregister_later();
}

Loan::Loan(std::span<Tile* const> tiles, std::size_t first_byte, std::size_t last_byte)
    : lenders_(tiles.begin(), tiles.end()),
      tile_(Tile::make(std::make_shared<Window>(tiles.front()->window->host(), first_byte, last_byte), first_byte,
                       last_byte)) {
  submit_handover(lenders_, {&tile_, 1}, Handover::OnHost, false);
}

// The same task again comes after the borrower and before the lenders' next writer.
Loan::~Loan() {
  submit_handover(lenders_, {&tile_, 1}, Handover::OnHost, false);
  tile_->unregister_later();
}

} // namespace asterism::detail
