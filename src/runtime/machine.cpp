#include "src/runtime/machine.hpp"

#include "src/cuda/backend.hpp"
#include "src/opencl/backend.hpp"
#include "src/runtime/launch.hpp"
#include "src/runtime/variables.hpp"
#include "src/runtime/world.hpp"

#include <hwloc.h>
#include <starpu.h>

#include <algorithm>
#include <cmath>

namespace asterism::detail {
namespace {

static_assert(host_node == STARPU_MAIN_RAM && STARPU_MAXNODES <= 8 * sizeof(NodeMask));

constexpr ByKind<starpu_worker_archtype> archtypes{{STARPU_CPU_WORKER, STARPU_CUDA_WORKER, STARPU_OPENCL_WORKER}};

std::vector<int> worker_ids(Device kind) {
  std::vector<int> ids(STARPU_NMAXWORKERS);
  ids.resize(starpu_worker_get_ids_by_type(archtypes[kind], ids.data(), STARPU_NMAXWORKERS));
  return ids;
}

std::string why_no_worker(Device kind, const std::string& why_no_cuda) {
  constexpr ByKind<const char*> variables{{"STARPU_NCPU", "STARPU_NCUDA", "STARPU_NOPENCL"}};
  if (starpu_getenv_number(variables[kind]) == 0) return std::string(variables[kind]) + " is 0";
  if (kind == Device::Cpu) return "StarPU started no CPU worker; set STARPU_NCPU";
  if (!(kind == Device::Cuda ? cuda::is_built() : opencl::is_built()))
    return std::string("the library was built without ") + name_of(kind);
  if (kind == Device::OpenCl) return "no OpenCL device is free (one on the CPU needs STARPU_OPENCL_ON_CPUS=1)";
  return why_no_cuda.empty() ? "no CUDA device was found" : why_no_cuda;
}

void survey_memory(Device kind, Workers& workers) {
  for (const int id : workers.ids) {
    starpu_ssize_t total = starpu_memory_get_total(starpu_worker_get_memory_node(static_cast<unsigned>(id)));
    // StarPU does not count what other programs have.
    if (kind == Device::Cuda) total = std::min(total, static_cast<starpu_ssize_t>(cuda::free_bytes_of_worker(id)));
    // The rest is for scratch memory and for what open views hold on the device.
    if (total > 0) workers.usable_bytes = std::min(workers.usable_bytes, static_cast<std::size_t>(total) / 4 * 3);
  }
}

std::string hardware_of(Device kind, int worker) {
  if (kind == Device::Cpu) return "CPU " + cpu_model();
  std::array<char, 256> name{};
  starpu_worker_get_name(worker, name.data(), name.size() - 1);
  return name.data();
}

// StarPU measures with pinned memory. Only CUDA gets that from a container, and other memory goes through a copy.
Bus bus_of(Device kind, unsigned node) {
  Bus bus;
  const double measured = 1e6 * std::min(starpu_transfer_bandwidth(STARPU_MAIN_RAM, node),
                                         starpu_transfer_bandwidth(node, STARPU_MAIN_RAM));
  if (measured > 0) bus = {measured, std::min(measured, bus.pageable)};
  if (kind != Device::Cuda) bus.pinned = bus.pageable;
  return bus;
}

std::size_t width_of(Device kind, int worker) {
  constexpr std::size_t lanes_of_a_unit = 128;
  if (kind == Device::Cuda) return cuda::multiprocessors_of_worker(worker) * lanes_of_a_unit;
  if (kind == Device::Cpu) return 1;
  const opencl::DeviceFacts facts = opencl::facts_of_worker(worker);
  return facts.compute_units * (facts.is_cpu ? 1 : lanes_of_a_unit);
}

int core_of(int worker) {
  const std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)> cpus(starpu_worker_get_hwloc_cpuset(worker),
                                                                           hwloc_bitmap_free);
  return hwloc_bitmap_first(cpus.get());
}

void form_teams(Machine& machine) {
  machine.team_numbers.resize(starpu_worker_get_count());
  Bus slowest{HUGE_VAL, HUGE_VAL};
  for (const Device kind : {Device::Cuda, Device::OpenCl, Device::Cpu}) {
    for (const int id : machine.workers[kind].ids) {
      const unsigned node = kind == Device::Cpu ? host_node : starpu_worker_get_memory_node(static_cast<unsigned>(id));
      if (machine.teams.empty() || machine.teams.back().node != node) {
        const Bus bus = kind == Device::Cpu ? slowest : bus_of(kind, node);
        slowest = {std::min(slowest.pinned, bus.pinned), std::min(slowest.pageable, bus.pageable)};
        machine.teams.push_back(
            {kind,
             node,
             {},
             hardware_of(kind, id),
             bus,
             width_of(kind, id),
             kind == Device::Cuda || (kind == Device::OpenCl && !opencl::facts_of_worker(id).is_cpu)});
        if (machine.teams.back().is_gpu) machine.teams.back().core = core_of(id);
      }
      machine.teams.back().workers.push_back(id);
      machine.team_numbers[static_cast<std::size_t>(id)] = machine.teams.size() - 1;
    }
  }
}

std::size_t usable_cores() {
  hwloc_topology_t topology = starpu_get_hwloc_topology();
  hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
  const int cores = hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) == 0 ? hwloc_bitmap_weight(allowed) : 1;
  hwloc_bitmap_free(allowed);
  return static_cast<std::size_t>(cores);
}

std::size_t last_level_cache_bytes() {
  constexpr std::size_t if_unknown = std::size_t{32} << 20;
  hwloc_topology_t topology = starpu_get_hwloc_topology();
  std::size_t bytes = 0;
  for (hwloc_obj_t cache = nullptr;
       (cache = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_L3CACHE, cache)) != nullptr;)
    bytes += cache->attr->cache.size;
  if (bytes == 0) bytes = if_unknown;
  // Other ranks have the other cores, and fill their part.
  const auto all_cores = static_cast<std::size_t>(hwloc_bitmap_weight(hwloc_topology_get_complete_cpuset(topology)));
  return is_one_of_several() ? bytes / all_cores * usable_cores() : bytes;
}

std::size_t core_cache_bytes() {
  constexpr std::size_t if_unknown = std::size_t{512} << 10;
  hwloc_topology_t topology = starpu_get_hwloc_topology();
  hwloc_obj_t cache = hwloc_get_obj_by_type(topology, HWLOC_OBJ_L2CACHE, 0);
  if (cache == nullptr || cache->attr->cache.size == 0) return if_unknown;
  const int cores = hwloc_get_nbobjs_inside_cpuset_by_type(topology, cache->cpuset, HWLOC_OBJ_CORE);
  return cache->attr->cache.size / static_cast<std::size_t>(std::max(cores, 1));
}

} // namespace

KindMask mask_of(Device kind) { return static_cast<KindMask>(STARPU_WORKER_TO_MASK(archtypes[kind])); }

const char* name_of(Device kind) { return ByKind<const char*>{{"CPU", "CUDA", "OpenCL"}}[kind]; }

std::string cpu_model() {
  hwloc_obj_t package = hwloc_get_obj_by_type(starpu_get_hwloc_topology(), HWLOC_OBJ_PACKAGE, 0);
  const char* model = package != nullptr ? hwloc_obj_get_info_by_name(package, "CPUModel") : nullptr;
  return model != nullptr ? model : "";
}

Machine survey_machine(const std::string& why_no_cuda) {
  Machine machine;
  for (const Device kind : all_kinds) {
    Workers& workers = machine.workers[kind];
    workers.ids = worker_ids(kind);
    if (workers.ids.empty()) workers.why_none = why_no_worker(kind, why_no_cuda);
    if (kind != Device::Cpu) survey_memory(kind, workers);
  }
  form_teams(machine);
  machine.cache_bytes = last_level_cache_bytes();
  machine.core_cache_bytes = core_cache_bytes();
  machine.may_fuse = variable("ASTERISM_FUSE") != "0";
  const std::size_t cores = usable_cores();
  machine.oversubscribed = starpu_worker_get_count() > cores || world().shares_cores;
  Workers& opencl_workers = machine.workers[Device::OpenCl];
  for (const int id : opencl_workers.ids) {
    const opencl::DeviceFacts facts = opencl::facts_of_worker(id);
    opencl_workers.largest_allocation = std::min(opencl_workers.largest_allocation, facts.largest_allocation);
    machine.oversubscribed |= facts.is_cpu;
  }
  const std::size_t cpus = machine.workers[Device::Cpu].ids.size();
  machine.cores_for_jobs = cpus > 0 ? cpus : cores - std::min<std::size_t>(starpu_worker_get_count(), cores - 1);
  // StarPU-MPI's thread would take the first.
  machine.has_free_core = !machine.oversubscribed && starpu_worker_get_count() + (is_one_of_several() ? 1 : 0) < cores;
  return machine;
}

} // namespace asterism::detail
