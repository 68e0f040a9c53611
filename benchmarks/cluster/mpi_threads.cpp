#include "mpi_threads.hpp"

#include <omp.h>
#include <sched.h>

#include <vector>

namespace benchmark {

void bind_threads(int threads) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<std::size_t> cores;
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
#pragma omp parallel num_threads(threads)
  if (const auto thread = static_cast<std::size_t>(omp_get_thread_num()); thread > 0) {
    cpu_set_t own;
    CPU_ZERO(&own);
    CPU_SET(cores[thread % cores.size()], &own);
    sched_setaffinity(0, sizeof own, &own);
  }
}

} // namespace benchmark
