// The fused kernels with which a device runs a batch.
#pragma once

#include "src/plan/batch.hpp"
#include "src/plan/kernel_groups.hpp"
#include "src/record/fused_kernel.hpp"

namespace asterism::detail {

struct BatchSchedule;

struct KernelSchedule {
  struct Group : KernelGroup {
    std::shared_ptr<FusedKernel> kernel;
  };

  // What the groups with one kernel share.
  struct Use {
    FusedKernel* kernel;
    std::size_t first_group;
    std::size_t groups = 0;
    mutable FusedKernel::State reported = FusedKernel::State::Unbuilt; // under the submission mutex
  };

  std::vector<Group> groups;
  std::vector<Use> uses;
  std::vector<std::string_view> obstacles; // as in KernelGroups
};

// These need the submission mutex.
KernelSchedule schedule_kernels(const Batch& batch, const BatchSchedule& schedule);
// For each run of the schedule. It has the kernels built once they would have paid.
void note_kernel_uses(const Batch& batch, const BatchSchedule& schedule);

} // namespace asterism::detail
