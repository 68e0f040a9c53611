#include "src/runtime/affinity.hpp"

#include <dlfcn.h>
#include <hwloc.h>

#include <algorithm>
#include <vector>

namespace asterism::detail {
namespace {

// Null in a program without OpenMP.
template <class Function>
Function* openmp_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

std::vector<int> cpus_of_openmp_places() {
  auto* const count_places = openmp_function<int()>("omp_get_num_places");
  auto* const count_cpus = openmp_function<int(int)>("omp_get_place_num_procs");
  auto* const list_cpus = openmp_function<void(int, int*)>("omp_get_place_proc_ids");
  std::vector<int> cpus;
  if (count_places == nullptr || count_cpus == nullptr || list_cpus == nullptr) return cpus;
  for (int place = 0; place < count_places(); ++place) {
    const std::size_t known = cpus.size();
    cpus.resize(known + static_cast<std::size_t>(count_cpus(place)));
    list_cpus(place, cpus.data() + known);
  }
  return cpus;
}

} // namespace

OnAllCores::OnAllCores() {
  static const auto* const places = new std::vector(cpus_of_openmp_places()); // static destructors may start threads
  if (places->empty() || sched_getaffinity(0, sizeof before_, &before_) != 0) return;
  cpu_set_t all = before_;
  for (const int cpu : *places) CPU_SET(static_cast<std::size_t>(cpu), &all);
  has_changed_ = sched_setaffinity(0, sizeof all, &all) == 0;
}

OnAllCores::~OnAllCores() {
  if (has_changed_) sched_setaffinity(0, sizeof before_, &before_);
}

void leave_core(int core) {
  cpu_set_t allowed;
  if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(static_cast<std::size_t>(core), &others);
  if (CPU_COUNT(&others) > 0 && sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

std::size_t cores_of_this_thread() {
  hwloc_topology_t topology = nullptr;
  hwloc_topology_init(&topology);
  hwloc_topology_load(topology);
  hwloc_bitmap_t allowed = hwloc_bitmap_alloc_full();
  hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD);
  // StarPU counts so, whichever of a core's hardware threads are allowed.
  const int threads_of_a_core = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU) /
                                std::max(hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE), 1);
  const int cores = hwloc_get_nbobjs_inside_cpuset_by_type(topology, allowed, HWLOC_OBJ_PU) / threads_of_a_core;
  hwloc_bitmap_free(allowed);
  hwloc_topology_destroy(topology);
  return static_cast<std::size_t>(cores);
}

} // namespace asterism::detail
