#include "schedulers/planner.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace asterism::detail {
namespace {

// A task costs some microseconds, so it should have tens of microseconds of work.
constexpr double least_task_work = 65536;
// Past `ordinary_tasks`, more tasks must be this large to be worth the finer balance.
constexpr double large_task_work = 1 << 20;
constexpr double ordinary_tasks = 64;
constexpr double most_tasks = 256;
// A GPU needs few and large tasks, so fewer are made when one takes part.
constexpr std::size_t most_shared_tasks = 32;
constexpr std::size_t planes_per_halo_plane = 32;
// Keeps wide loads aligned and tasks off each other's cache lines.
constexpr std::size_t alignment = 16;

// A power of two, so that the cuts of cheap and costly calls on one container coincide.
std::size_t tasks_worth_making(const Workload& workload) {
  const double work = static_cast<double>(workload.elements) * static_cast<double>(workload.work_per_element);
  const double tasks =
      std::max(std::min(work / least_task_work, ordinary_tasks), std::min(work / large_task_work, most_tasks));
  return std::max<std::size_t>(std::bit_floor(static_cast<std::size_t>(tasks)), 1);
}

std::size_t task_count(const Workload& workload, const Workforce& workforce) {
  std::size_t tasks = tasks_worth_making(workload);
  if (workforce.cpus == 0) return std::min(tasks, workforce.devices);
  if (workforce.devices > 0) tasks = std::min(tasks, std::max(most_shared_tasks, std::bit_ceil(workforce.cpus)));
  if (workload.halo_planes > 0 && workload.plane > 1) {
    const std::size_t workers = workforce.cpus + workforce.devices;
    const std::size_t thick_tasks = workload.elements / workload.plane / workload.halo_planes / planes_per_halo_plane;
    tasks = std::min(tasks, std::max<std::size_t>(thick_tasks / workers, 1) * workers);
  }
  return tasks;
}

// The coarsest convenient unit that still lets the tasks be about equal.
std::size_t cut_unit(const Workload& workload, std::size_t tasks) {
  const std::size_t share = workload.elements / tasks;
  const std::size_t aligned_planes = std::lcm(workload.plane, alignment);
  if (share / 8 >= aligned_planes) return aligned_planes;
  if (workload.whole_planes) return workload.plane;
  return share / 8 >= alignment ? alignment : 1;
}

} // namespace

Cut cut_evenly(const Workload& workload, std::size_t elements_per_task) {
  const std::size_t unit = workload.whole_planes ? workload.plane : 1;
  const std::size_t step = std::max(std::min(elements_per_task, workload.longest_task) / unit, std::size_t{1}) * unit;
  Cut cut{0};
  while (workload.elements - cut.back() > step) cut.push_back(cut.back() + step);
  cut.push_back(workload.elements);
  return cut;
}

Cut plan(const Workload& workload, const Workforce& workforce) {
  const std::size_t tasks = task_count(workload, workforce);
  if (tasks <= 1) return cut_evenly(workload, workload.elements);
  const std::size_t unit = cut_unit(workload, tasks);
  const std::size_t units = workload.elements / unit; // NOLINT(clang-analyzer-core.DivideZero): no plane is empty
  // Many tasks on CPUs shrink toward the end, so that the workers finish together.
  const bool tapers = workforce.devices == 0 && static_cast<double>(tasks) > ordinary_tasks;
  const std::size_t parts = tapers ? tasks * tasks : tasks;
  Cut cut{0};
  for (std::size_t task = 1; task <= tasks; ++task) {
    const std::size_t done = tapers ? parts - (tasks - task) * (tasks - task) : task;
    const std::size_t end =
        task == tasks ? workload.elements : (units / parts * done + units % parts * done / parts) * unit;
    if (end - cut.back() > workload.longest_task) return cut_evenly(workload, std::bit_floor(workload.longest_task));
    if (end > cut.back()) cut.push_back(end);
  }
  return cut;
}

} // namespace asterism::detail
