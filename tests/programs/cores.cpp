// Prints which cores the workers and a farm's threads have, and whether totals by key are right. It may use OpenMP too.
#include <asterism/by_key.hpp>
#include <asterism/device.hpp>
#include <asterism/farm.hpp>
#include <asterism/vector.hpp>

#include <sched.h>

#include <cstdio>
#include <latch>

namespace ast = asterism;

namespace {

int cpus_of_this_thread() {
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  return CPU_COUNT(&cpus);
}

} // namespace

int main() {
  std::vector<unsigned> keys(3000000);
#ifdef _OPENMP
#pragma omp parallel for default(none) shared(keys)
#endif
  for (std::size_t index = 0; index < keys.size(); ++index) keys[index] = static_cast<unsigned>(index % 1000);
  const int before = cpus_of_this_thread();
  const std::size_t workers = ast::worker_count(ast::Device::Cpu);
  std::printf("%zu workers, binding %s, ", workers, cpus_of_this_thread() == before ? "kept" : "lost");

  std::latch both(workers > 1 ? 2 : 1);
  const auto job = [&] {
    if (workers > 1) both.arrive_and_wait();
    return cpus_of_this_thread();
  };
  const auto [first, second] = ast::farm(job, job);
  std::printf("a job on %d, ", std::max(first, second));

  ast::Vector<unsigned> totals(1000);
  ast::ReduceByKey(std::plus<>{}).into(totals, ast::Vector<unsigned>(keys), ast::Vector<unsigned>(keys.size(), 1));
  std::printf("totals %s\n", totals.to_vector() == std::vector(1000, 3000U) ? "right" : "wrong");
}
