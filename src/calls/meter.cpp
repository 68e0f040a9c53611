#include "src/calls/meter.hpp"

#include "schedulers/tuning.hpp"
#include "src/calls/instance.hpp"
#include "src/calls/training.hpp"
#include "src/cuda/backend.hpp"

#include <asterism/error.hpp>

#include <algorithm>

namespace asterism::detail {
namespace {

// How long a kernel must have run, over all runs of the program, before others are tried.
constexpr double worth_trying_others = 0.01;
constexpr double worth_building_others = 5;

} // namespace

Meter::Meter(Instance& instance, const Placement& placement)
    : instance_(&instance), elements_(static_cast<double>(placement.workload.elements)), depth_(placement.depth),
      guessed_seconds_per_element_(tuning::guessed_core_seconds *
                                   static_cast<double>(placement.workload.work_per_element)) {
  timings_.reserve(placement.teams.size());
  for (const Team* team : placement.teams) timings_.push_back({team});
}

void Meter::serve(Training& training, const Call& call, const Grid& grid) {
  const FeaturesOrWhyNot features = features_of(call, grid);
  if (const auto* const why = std::get_if<std::string>(&features)) refuse(call, *why);
  training_ = &training;
  trained_features_ = std::make_unique<Features>(std::get<Features>(features));
}

void Meter::pick_kernels(const Call& call, const Grid& grid, std::size_t forced_variant) {
  try {
    for (Timing& timing : timings_)
      if (timing.team->kind != Device::Cpu) pick_kernel(timing, call, grid, forced_variant);
  } catch (const Error& error) {
    refuse(call, error.what());
  }
}

void Meter::pick_kernel(Timing& timing, const Call& call, const Grid& grid, std::size_t forced_variant) {
  const int worker = timing.team->workers.front();
  const bool is_opencl = timing.team->kind == Device::OpenCl;
  if (!is_opencl && call.options.reproducible) {
    timing.unfused_program = &cuda::build_unfused(*call.recipe, grid, worker);
    return;
  }
  const opencl::Variants variants = is_opencl ? opencl::variants(instance_->opencl_program(), worker)
                                              : opencl::Variants{cuda::variants(*call.recipe)};
  timing.variants = variants.all.size();
  if (forced_variant != 0) timing.pick.variant = forced_variant % timing.variants;
  else if (timing.variants > 1 && training_ == nullptr)
    timing.pick = instance_->with_model([&](StoredModel& model) {
      return model.kernel_choice(setting_of(timing), elements_)
          .pick(timing.variants, variants.need_builds ? worth_building_others : worth_trying_others);
    });
  timing.variant = variants.all[timing.pick.variant];
  if (is_opencl) timing.opencl_program = &opencl::build(instance_->opencl_program(), grid, worker, timing.variant);
}

void Meter::describe(Situation& situation) const {
  instance_->with_model([&](StoredModel& model) {
    for (std::size_t team = 0; team < timings_.size(); ++team) {
      situation.teams[team].curve = model.costs().curve(setting_of(timings_[team]));
      situation.teams[team].curve.set_width(static_cast<double>(timings_[team].team->width));
    }
    situation.surprises = model.costs().surprises();
    situation.overruns = model.costs().overruns();
  });
}

void Meter::start(const Plan& plan, Situation situation) {
  keeps_quickest_task_ = plan.is_probe && !plan.is_dealt();
  for (std::size_t team = 0; team < timings_.size(); ++team) {
    Timing& timing = timings_[team];
    timing.expected = std::move(situation.teams[team].curve);
    if (timing.team->kind == Device::Cpu) continue;
    // A trial is fair only if the device has the same work each time.
    timing.pick.is_trial &= !plan.is_probe && plan.uses(team);
    if (timing.pick.is_trial)
      instance_->with_model(
          [&](StoredModel& model) { model.kernel_choice(setting_of(timing), elements_).start_trial(timing.variants); });
    timing.times_exactly = training_ != nullptr || timing.pick.is_trial || keeps_quickest_task_ ||
                           (timings_.size() > 1 && !timing.expected.is_firm(elements_));
  }
}

// A device that has no model yet is taken for one core, so that a policy gives it some work but not most.
double Meter::expected_seconds(const Team& team, std::size_t elements) const {
  const auto count = static_cast<double>(elements);
  const auto own = std::ranges::find(timings_, &team, &Timing::team);
  if (team.kind != Device::Cpu && own != timings_.end() && !own->expected.empty()) return own->expected.seconds(count);
  const Timing& last = timings_.back();
  const bool knows_cpus = last.team->kind == Device::Cpu && !last.expected.empty();
  return count * (knows_cpus ? last.expected.seconds(elements_) / elements_ : guessed_seconds_per_element_);
}

void Meter::add_task(const Team& team, std::size_t elements, double seconds) {
  if (elements == 0 && team.kind != Device::Cpu) return;
  const std::lock_guard lock(mutex_);
  Timing& timing = timings_[index_of(team)];
  if (keeps_quickest_task_ && team.kind != Device::Cpu && timing.tasks > 0) {
    timing.total = std::ranges::min(timing.total, Sample{static_cast<double>(elements), seconds}, {}, &Sample::rate);
    return;
  }
  timing.total.elements += static_cast<double>(elements);
  timing.total.seconds += seconds;
  ++timing.tasks;
}

// One sample stands for all of a team's tasks, which evens out a cost that varies along the call.
void Meter::finish(const std::string& name, bool has_failed) {
  instance_->with_model([&](StoredModel& model) {
    if (!model.costs().has_learnt()) model.name = name;
    for (const Timing& timing : timings_) {
      const Sample total = has_failed ? Sample{} : timing.total;
      if (timing.variants > 1 && (timing.tasks > 0 || timing.pick.is_trial))
        model.kernel_choice(setting_of(timing), elements_).record(timing.pick, total.elements, total.seconds);
      if (total.elements == 0 || total.seconds <= 0 || (timing.pick.is_trial && timing.pick.variant != 0)) continue;
      const double elements =
          timing.team->kind == Device::Cpu ? elements_ : total.elements / static_cast<double>(timing.tasks);
      record(model, timing, {elements, total.rate() * elements});
    }
  });
}

void Meter::record(StoredModel& model, const Timing& timing, const Sample& sample) const {
  if (timing.expected.is_predicted())
    model.checks[timing.team->identity.name()] = {timing.expected.seconds(sample.elements), sample.seconds};
  if (training_ != nullptr) training_->observations.push_back({*trained_features_, sample});
  model.costs().record(setting_of(timing), sample);
}

std::size_t Meter::index_of(const Team& team) const {
  return static_cast<std::size_t>(std::ranges::find(timings_, &team, &Timing::team) - timings_.begin());
}

Setting Meter::setting_of(const Timing& timing) const {
  return {timing.team->hardware, timing.team->kind != Device::Cpu, depth_};
}

} // namespace asterism::detail
