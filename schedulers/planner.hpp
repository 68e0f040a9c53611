// Decides how a call is cut into tasks. A pure function: the StarPU policy then places the tasks.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace asterism::detail {

struct Workload {
  std::size_t elements = 0;
  std::size_t plane = 1;       // the elements under one index of the first axis
  bool whole_planes = false;   // whether cuts must fall between planes
  std::size_t halo_planes = 0; // what a task reads on each side of its own
  std::size_t work_per_element = 1;
  std::size_t longest_task = std::numeric_limits<std::size_t>::max(); // what fits a device's memory
};

struct Workforce {
  std::size_t cpus = 0;
  std::size_t devices = 0;
};

// Task k has the elements [cut[k], cut[k + 1]). No task is empty.
using Cut = std::vector<std::size_t>;

// For CPUs alone, the cut of anything but a stencil is the same for any number of workers, and so is its rounding.
Cut plan(const Workload& workload, const Workforce& workforce);

// Tasks of that size, or of the nearest that the workload allows.
Cut cut_evenly(const Workload& workload, std::size_t elements_per_task);

} // namespace asterism::detail
