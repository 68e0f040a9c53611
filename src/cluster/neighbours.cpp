#include "src/cluster/neighbours.hpp"

#include "src/cuda/backend.hpp"

#include <hwloc.h>
#include <starpu.h>

#include <memory>
#include <numeric>
#include <string>

namespace asterism::detail {
namespace {

using Cpus = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;
using Topology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

Topology load_topology() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  hwloc_topology_load(topology);
  return {topology, hwloc_topology_destroy};
}

bool is_set(const char* variable) { return starpu_getenv(variable) != nullptr; }

} // namespace

void take_own_cores(Transport& transport) {
  const Topology topology = load_topology();
  const Cpus allowed(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  hwloc_get_cpubind(topology.get(), allowed.get(), HWLOC_CPUBIND_THREAD);
  std::vector<hwloc_obj_t> cores;
  std::string names;
  const int depth = hwloc_get_type_or_below_depth(topology.get(), HWLOC_OBJ_CORE);
  for (hwloc_obj_t core = nullptr;
       (core = hwloc_get_next_obj_covering_cpuset_by_depth(topology.get(), allowed.get(), depth, core)) != nullptr;) {
    cores.push_back(core);
    names += std::to_string(hwloc_bitmap_first(core->cpuset)) + ' ';
  }
  const Seat seat = transport.seat_among_alike(names);
  if (seat.count == 1 || seat.count > cores.size() || is_set("STARPU_WORKERS_CPUID") || starpu_is_initialized() != 0)
    return;
  const Cpus own(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (std::size_t core = 0; core < cores.size(); ++core)
    if (core * seat.count / cores.size() == seat.index) hwloc_bitmap_or(own.get(), own.get(), cores[core]->cpuset);
  hwloc_bitmap_and(own.get(), own.get(), allowed.get());
  hwloc_set_cpubind(topology.get(), own.get(), HWLOC_CPUBIND_THREAD);
}

std::optional<std::vector<unsigned>> take_own_gpus(Transport& transport, bool may_use_cuda) {
  const bool is_open = may_use_cuda && !is_set("STARPU_NCUDA") && !is_set("STARPU_WORKERS_CUDAID");
  const std::vector<std::string> gpus = is_open ? cuda::bus_addresses() : std::vector<std::string>();
  const Seat seat = transport.seat_among_alike(std::accumulate(gpus.begin(), gpus.end(), std::string()));
  if (gpus.empty() || seat.count == 1) return std::nullopt;
  std::vector<unsigned> own;
  for (std::size_t gpu = seat.index; gpu < gpus.size(); gpu += seat.count) own.push_back(static_cast<unsigned>(gpu));
  return own;
}

} // namespace asterism::detail
