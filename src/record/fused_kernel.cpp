#include "src/record/fused_kernel.hpp"

#include "schedulers/tuning.hpp"

namespace asterism::detail {
namespace {

// The groups at the ends of a batch seldom recur.
constexpr std::size_t misses_before_a_forced_build = 4;

} // namespace

FusedKernel::FusedKernel(portable::FusedRecipe recipe, const Team& device)
    : recipe_(std::move(recipe)), kind_(device.kind), worker_(device.workers.front()),
      saving_worth_a_build_(device.is_gpu ? tuning::saving_worth_a_build : tuning::saving_worth_a_build_on_a_cpu) {}

bool FusedKernel::add_missed_saving(double seconds) {
  missed_saving_ += seconds;
  if (state_ != State::Unbuilt) return false;
  if (missed_saving_ >= saving_worth_a_build_) compiling_ = portable::Compiling::Allowed;
  else if (missed_saving_ < saving_worth_a_build_ / tuning::lookups_worth_a_build ||
           std::exchange(has_looked_on_disk_, true))
    return false;
  state_ = State::Building;
  return true;
}

void FusedKernel::build(const std::stop_token& stop) noexcept {
  try {
    if (kind_ == Device::OpenCl) opencl_program_ = opencl::build_fused(recipe_, worker_, compiling_);
    else cuda_program_ = cuda::build_fused(recipe_, worker_, compiling_, stop);
    state_ = opencl_program_ || cuda_program_ ? State::OnTrial : State::Unbuilt;
  } catch (const std::exception& error) {
    if (stop.stop_requested()) return;
    const std::string_view message = error.what();
    why_not_built_ = message.substr(0, message.find('\n'));
    state_ = State::Failed;
  }
}

void FusedKernel::force(std::size_t times_missed) {
  times_missed_ += times_missed;
  if (state_ != State::Unbuilt || times_missed_ < misses_before_a_forced_build) return;
  compiling_ = portable::Compiling::Allowed;
  build({});
  if (state_ == State::OnTrial) state_ = State::Faster;
}

// Only the fastest times count, since a first launch and other programs can only add to them.
void FusedKernel::record_trial(double seconds) {
  double& fastest = is_next_trial_fused() ? fastest_fused_ : fastest_apart_;
  fastest = std::min(fastest, seconds);
  if (++trials_ == 2 * tuning::fusion_trials)
    state_ = fastest_fused_ <= fastest_apart_ + tuning::noise_of_a_fusion_trial ? State::Faster : State::Slower;
}

} // namespace asterism::detail
