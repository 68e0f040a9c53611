// The kernel of some fused calls on one device: whether it has been built, and whether it is faster than they are
// apart.
#pragma once

#include "src/record/kernels.hpp"

#include <stop_token>

namespace asterism::detail {

class FusedKernel {
public:
  enum class State { Unbuilt, Building, Failed, OnTrial, Faster, Slower };

  FusedKernel(portable::FusedRecipe recipe, const Team& device);

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const portable::FusedRecipe& recipe() const { return recipe_; }
  // Once it has failed, and once it is on trial.
  [[nodiscard]] const std::string& why_not_built() const { return why_not_built_; }
  [[nodiscard]] Kernel kernel() const {
    return {.opencl_program = opencl_program_.get(), .cuda_program = cuda_program_.get()};
  }

  // Counts the time that it would have spared. Returns true if build() is now due. Needs the submission mutex.
  bool add_missed_saving(double seconds);
  // The first time, it may only look on disk.
  void build(const std::stop_token& stop) noexcept;
  // For tests: it is built once it has been missed a few times, and gets no trial. Needs the submission mutex.
  void force(std::size_t times_missed);

  // These two are for the device's thread.
  [[nodiscard]] bool is_next_trial_fused() const { return trials_ % 2 == 0; }
  void record_trial(double seconds);

private:
  portable::FusedRecipe recipe_;
  Device kind_;
  int worker_;
  double saving_worth_a_build_;
  std::atomic<State> state_ = State::Unbuilt;

  double missed_saving_ = 0;
  std::size_t times_missed_ = 0;
  bool has_looked_on_disk_ = false;
  portable::Compiling compiling_ = portable::Compiling::Forbidden;

  std::string why_not_built_;
  std::shared_ptr<const opencl::BuiltProgram> opencl_program_;
  std::shared_ptr<const cuda::SourceProgram> cuda_program_;

  std::size_t trials_ = 0;
  double fastest_fused_ = HUGE_VAL;
  double fastest_apart_ = HUGE_VAL;
};

} // namespace asterism::detail
