#include "src/plan/meter.hpp"

#include "schedulers/tuning.hpp"

#include <algorithm>

namespace asterism::detail {
namespace {

void with_kernel_choice(const Signature& signature, const Team& team, const auto& use) {
  signature.instance->with_model([&](StoredModel& model) {
    use(model.kernel_choice(signature.setting_on(team), real(signature.placement.workload.elements)));
  });
}

} // namespace

void record_sample(const Signature& signature, const Team& team, const CostCurve& expected, const Sample& sample) {
  signature.instance->with_model([&](StoredModel& model) {
    if (!model.costs().has_learnt()) model.name = signature.account->name();
    if (expected.is_predicted())
      model.checks[team.identity.name()] = {expected.seconds(sample.elements), sample.seconds};
    model.costs().record(signature.setting_on(team), sample);
  });
}

bool record_pick(const Signature& signature, const Team& team, const Kernel& kernel, const Sample& sample) {
  if (kernel.variants > 1 && (sample.seconds > 0 || kernel.pick.is_trial))
    with_kernel_choice(signature, team,
                       [&](KernelChoice& choice) { choice.record(kernel.pick, sample.elements, sample.seconds); });
  return sample.elements > 0 && sample.seconds > 0 && (!kernel.pick.is_trial || kernel.pick.variant == 0);
}

void start_trial(const Signature& signature, const Team& team, const Kernel& kernel) {
  with_kernel_choice(signature, team, [&](KernelChoice& choice) { choice.start_trial(kernel.variants); });
}

Meter::Meter(const Op& op) : signature_(op.signature), elements_(real(signature_->placement.workload.elements)) {
  const Training* const training = op.directions != nullptr ? op.directions->training : nullptr;
  const std::size_t forced_variant = op.directions != nullptr ? op.directions->forced.kernel_variant : 0;
  timings_.reserve(signature_->placement.teams.size());
  for (const Team* team : signature_->placement.teams)
    timings_.push_back(
        {team, pick_kernel(*signature_, *team, training == nullptr ? Trials::Allowed : Trials::None, forced_variant)});
  if (training == nullptr) return;
  training_log_ = training->log;
  trained_features_ = std::make_unique<Features>(training->latest_features);
}

void Meter::start(const Plan& plan, Situation situation) {
  keeps_quickest_task_ = plan.is_probe && !plan.is_dealt();
  for (std::size_t team = 0; team < timings_.size(); ++team) {
    Timing& timing = timings_[team];
    timing.expected = std::move(situation.teams[team].curve);
    if (timing.team->kind == Device::Cpu) continue;
    // A trial is fair only if the device has the same work each time.
    bool& is_trial = timing.kernel.pick.is_trial;
    is_trial &= !plan.is_probe && plan.uses(team);
    if (is_trial) start_trial(*signature_, *timing.team, timing.kernel);
    timing.times_exactly = training_log_ != nullptr || is_trial || keeps_quickest_task_ ||
                           (timings_.size() > 1 && !timing.expected.is_firm(elements_));
  }
}

// A device that has no model yet is taken for one core, so that a policy gives it some work but not most.
double Meter::expected_seconds(const Team& team, std::size_t elements) const {
  const double count = real(elements);
  const auto own = std::ranges::find(timings_, &team, &Timing::team);
  if (team.kind != Device::Cpu && own != timings_.end() && !own->expected.empty()) return own->expected.seconds(count);
  const Timing& last = timings_.back();
  if (last.team->kind == Device::Cpu && !last.expected.empty())
    return count * last.expected.seconds(elements_) / elements_;
  return count * tuning::guessed_core_seconds * real(signature_->placement.workload.work_per_element);
}

void Meter::add_task(const Team& team, std::size_t elements, double seconds) {
  if (elements == 0 && team.kind != Device::Cpu) return;
  const std::lock_guard lock(mutex_);
  Timing& timing = timings_[signature_->index_of(team)];
  if (keeps_quickest_task_ && team.kind != Device::Cpu && timing.tasks > 0) {
    timing.total = std::ranges::min(timing.total, Sample{real(elements), seconds}, {}, &Sample::rate);
    return;
  }
  timing.total.elements += real(elements);
  timing.total.seconds += seconds;
  ++timing.tasks;
}

// One sample stands for all of a team's tasks, which evens out a cost that varies along the call.
void Meter::finish(bool has_failed) {
  for (const Timing& timing : timings_) {
    const Sample total = has_failed ? Sample{} : timing.total;
    if (!record_pick(*signature_, *timing.team, timing.kernel, total)) continue;
    const double elements = timing.team->kind == Device::Cpu ? elements_ : total.elements / real(timing.tasks);
    const Sample sample{elements, total.rate() * elements};
    if (training_log_) training_log_->add({*trained_features_, sample});
    record_sample(*signature_, *timing.team, timing.expected, sample);
  }
}

} // namespace asterism::detail
