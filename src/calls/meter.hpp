// One call's dealings with its model: it picks the kernels, times the tasks, and records what they showed.
#pragma once

#include "perfmodels/features.hpp"
#include "perfmodels/stored_model.hpp"
#include "schedulers/planner.hpp"
#include "schedulers/spin_lock.hpp"
#include "src/calls/placement.hpp"
#include "src/cuda/unfused.hpp"
#include "src/opencl/backend.hpp"

namespace asterism::detail {

class Instance;
class Training;

class Meter {
public:
  // A team that may take part.
  struct Timing {
    const Team* team = nullptr;
    gpu::Variant variant{};
    const opencl::BuiltProgram* opencl_program = nullptr;
    const cuda::UnfusedProgram* unfused_program = nullptr;
    // Its tasks wait for their kernels. That stops transfers meanwhile, but nothing else can spoil the timing.
    bool times_exactly = false;

    KernelChoice::Pick pick{};
    std::size_t variants = 1;
    CostCurve expected{};
    Sample total{};
    std::size_t tasks = 0;
  };

  Meter(Instance& instance, const Placement& placement);

  // What the call shows also goes to the training. It throws if the features cannot be told.
  void serve(Training& training, const Call& call, const Grid& grid);

  // Builds those that come from source, so that a failed build throws before anything is written and no model sees its
  // time.
  void pick_kernels(const Call& call, const Grid& grid, std::size_t forced_variant);

  // Fills in the teams' curves, which are in the order of the placement's teams.
  void describe(Situation& situation) const;
  void start(const Plan& plan, Situation situation);

  [[nodiscard]] const Timing& timing_of(const Team& team) const { return timings_[index_of(team)]; }
  [[nodiscard]] double expected_seconds(const Team& team, std::size_t elements) const;

  // `elements` is 0 for the first pass of a scan.
  void add_task(const Team& team, std::size_t elements, double seconds);
  // After the last task. The times of a failed call mean nothing.
  void finish(const std::string& name, bool has_failed);

private:
  [[nodiscard]] std::size_t index_of(const Team& team) const;
  [[nodiscard]] Setting setting_of(const Timing& timing) const;
  void record(StoredModel& model, const Timing& timing, const Sample& sample) const;
  void pick_kernel(Timing& timing, const Call& call, const Grid& grid, std::size_t forced_variant);

  Instance* instance_;
  double elements_;
  double depth_;
  double guessed_seconds_per_element_;
  bool keeps_quickest_task_ = false; // of each device
  std::vector<Timing> timings_;
  Training* training_ = nullptr;
  std::unique_ptr<Features> trained_features_;
  SpinLock mutex_;
};

} // namespace asterism::detail
