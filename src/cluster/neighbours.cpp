#include "src/cluster/neighbours.hpp"

#include "src/cuda/backend.hpp"
#include "src/opencl/backend.hpp"
#include "src/runtime/control_groups.hpp"

#include <hwloc.h>
#include <starpu.h>

#include <memory>
#include <numeric>
#include <string>

namespace asterism::detail {
namespace {

using Cpus = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;
using Topology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

constexpr std::size_t most_cuda_gpus = STARPU_MAXCUDADEVS;
constexpr std::size_t most_opencl_gpus = STARPU_MAXOPENCLDEVS;

Topology load_topology() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  hwloc_topology_load(topology);
  return {topology, hwloc_topology_destroy};
}

bool is_set(const char* variable) { return starpu_getenv(variable) != nullptr; }

bool user_chooses_cuda_devices() { return is_set("STARPU_NCUDA") || is_set("STARPU_WORKERS_CUDAID"); }

bool user_chooses_opencl_devices() {
  return is_set("STARPU_NOPENCL") || is_set("STARPU_WORKERS_OPENCLID") ||
         starpu_getenv_number("STARPU_OPENCL_ON_CPUS") > 0 || starpu_getenv_number("STARPU_OPENCL_ONLY_ON_CPUS") > 0;
}

} // namespace

bool take_own_cores(Transport& transport) {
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
  if (seat.count == 1) return true;
  if (seat.count > cores.size() || is_set("STARPU_WORKERS_CPUID") || starpu_is_initialized() != 0) return false;
  const Cpus own(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (std::size_t core = 0; core < cores.size(); ++core)
    if (core * seat.count / cores.size() == seat.index) hwloc_bitmap_or(own.get(), own.get(), cores[core]->cpuset);
  hwloc_bitmap_and(own.get(), own.get(), allowed.get());
  return hwloc_set_cpubind(topology.get(), own.get(), HWLOC_CPUBIND_THREAD) == 0 &&
         cpu_quota().value_or(SIZE_MAX) >= cores.size();
}

OwnGpus take_own_gpus(Transport& transport, bool may_use_cuda) {
  const bool wants_cuda = may_use_cuda && starpu_getenv_number("STARPU_NCUDA") != 0;
  std::vector<std::string> gpus = wants_cuda ? cuda::bus_addresses() : std::vector<std::string>();
  const bool through_cuda = !gpus.empty();
  if (through_cuda ? user_chooses_cuda_devices() : user_chooses_opencl_devices()) gpus.clear();
  else if (!through_cuda && opencl::is_built()) gpus = opencl::gpu_identities();
  const Seat seat = transport.seat_among_alike(std::accumulate(gpus.begin(), gpus.end(), std::string()));
  if (gpus.empty() || seat.count == 1) return {};
  const std::size_t usable = std::min<std::size_t>(gpus.size(), through_cuda ? most_cuda_gpus : most_opencl_gpus);
  std::vector<unsigned> own;
  for (std::size_t gpu = seat.index; gpu < usable; gpu += seat.count) own.push_back(static_cast<unsigned>(gpu));
  // Beside CUDA, OpenCL would take up the GPUs of the other ranks.
  return through_cuda ? OwnGpus{own, std::vector<unsigned>()} : OwnGpus{std::nullopt, own};
}

} // namespace asterism::detail
