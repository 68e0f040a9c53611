// One call's dealings with its model: it picks the kernels, times the tasks, and records what they showed.
#pragma once

#include "schedulers/planner.hpp"
#include "schedulers/spin_lock.hpp"
#include "src/record/op.hpp"

namespace asterism::detail {

// Gives the model a sample. `expected` is the curve that the call was planned with.
void record_sample(const Signature& signature, const Team& team, const CostCurve& expected, const Sample& sample);
// Tells the choice among a device's kernels how that one did. Returns whether the time is the usual kernel's.
bool record_pick(const Signature& signature, const Team& team, const Kernel& kernel, const Sample& sample);
void start_trial(const Signature& signature, const Team& team, const Kernel& kernel);

class Meter {
public:
  // A team that may take part.
  struct Timing {
    const Team* team = nullptr;
    Kernel kernel{};
    // Its tasks wait for their kernels. That stops transfers meanwhile, but nothing else can spoil the timing.
    bool times_exactly = false;

    CostCurve expected{};
    Sample total{};
    std::size_t tasks = 0;
  };

  explicit Meter(const Op& op);

  void start(const Plan& plan, Situation situation);

  [[nodiscard]] const Timing& timing_of(const Team& team) const { return timings_[signature_->index_of(team)]; }
  [[nodiscard]] double expected_seconds(const Team& team, std::size_t elements) const;

  // `elements` is 0 for the first pass of a scan.
  void add_task(const Team& team, std::size_t elements, double seconds);
  // After the last task. The times of a failed call mean nothing.
  void finish(bool has_failed);

private:
  std::shared_ptr<const Signature> signature_;
  double elements_;
  bool keeps_quickest_task_ = false; // of each device
  std::vector<Timing> timings_;
  std::shared_ptr<ObservationLog> training_log_; // what the call shows also goes there
  std::unique_ptr<Features> trained_features_;
  SpinLock mutex_;
};

} // namespace asterism::detail
