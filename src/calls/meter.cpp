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
  lanes_.reserve(placement.crews.size());
  for (const Crew* crew : placement.crews) lanes_.push_back({crew});
}

void Meter::serve(Training& training, const Call& call, const Grid& grid) {
  const FeaturesOrWhyNot features = features_of(call, grid);
  if (const auto* const why = std::get_if<std::string>(&features)) refuse(call, *why);
  training_ = &training;
  trained_features_ = std::make_unique<Features>(std::get<Features>(features));
}

void Meter::pick_kernels(const Call& call, const Grid& grid, std::size_t forced_variant) {
  try {
    for (Lane& lane : lanes_)
      if (lane.crew->kind != Device::Cpu) pick_kernel(lane, call, grid, forced_variant);
  } catch (const Error& error) {
    refuse(call, error.what());
  }
}

void Meter::pick_kernel(Lane& lane, const Call& call, const Grid& grid, std::size_t forced_variant) {
  const int worker = lane.crew->workers.front();
  const bool is_opencl = lane.crew->kind == Device::OpenCl;
  if (!is_opencl && call.options.reproducible) {
    lane.unfused_program = &cuda::build_unfused(*call.recipe, grid, worker);
    return;
  }
  const opencl::Variants variants = is_opencl ? opencl::variants(instance_->opencl_program(), worker)
                                              : opencl::Variants{cuda::variants(*call.recipe)};
  lane.variants = variants.all.size();
  if (forced_variant != 0) lane.pick.variant = forced_variant % lane.variants;
  else if (lane.variants > 1 && training_ == nullptr)
    lane.pick = instance_->with_model([&](StoredModel& model) {
      return model.kernel_choice(setting_of(lane), elements_)
          .pick(lane.variants, variants.need_builds ? worth_building_others : worth_trying_others);
    });
  lane.variant = variants.all[lane.pick.variant];
  if (is_opencl) lane.opencl_program = &opencl::build(instance_->opencl_program(), grid, worker, lane.variant);
}

void Meter::describe(Situation& situation) const {
  instance_->with_model([&](StoredModel& model) {
    for (std::size_t team = 0; team < lanes_.size(); ++team) {
      situation.teams[team].curve = model.costs().curve(setting_of(lanes_[team]));
      situation.teams[team].curve.set_width(static_cast<double>(lanes_[team].crew->width));
    }
    situation.surprises = model.costs().surprises();
    situation.overruns = model.costs().overruns();
  });
}

void Meter::start(const Plan& plan, Situation situation) {
  keeps_quickest_task_ = plan.is_probe && !plan.is_dealt();
  for (std::size_t team = 0; team < lanes_.size(); ++team) {
    Lane& lane = lanes_[team];
    lane.expected = std::move(situation.teams[team].curve);
    if (lane.crew->kind == Device::Cpu) continue;
    // A trial is fair only if the device has the same work each time.
    lane.pick.is_trial &= !plan.is_probe && plan.uses(team);
    if (lane.pick.is_trial)
      instance_->with_model(
          [&](StoredModel& model) { model.kernel_choice(setting_of(lane), elements_).start_trial(lane.variants); });
    lane.times_exactly = training_ != nullptr || lane.pick.is_trial || keeps_quickest_task_ ||
                         (lanes_.size() > 1 && !lane.expected.is_firm(elements_));
  }
}

// A device that has no model yet is taken for one core, so that a policy gives it some work but not most.
double Meter::expected_seconds(const Crew& crew, std::size_t elements) const {
  const auto count = static_cast<double>(elements);
  const auto own = std::ranges::find(lanes_, &crew, &Lane::crew);
  if (crew.kind != Device::Cpu && own != lanes_.end() && !own->expected.empty()) return own->expected.seconds(count);
  const Lane& last = lanes_.back();
  const bool knows_cpus = last.crew->kind == Device::Cpu && !last.expected.empty();
  return count * (knows_cpus ? last.expected.seconds(elements_) / elements_ : guessed_seconds_per_element_);
}

void Meter::add_task(const Crew& crew, std::size_t elements, double seconds) {
  if (elements == 0 && crew.kind != Device::Cpu) return;
  const std::lock_guard lock(mutex_);
  Lane& lane = lanes_[index_of(crew)];
  if (keeps_quickest_task_ && crew.kind != Device::Cpu && lane.tasks > 0) {
    lane.total = std::ranges::min(lane.total, Sample{static_cast<double>(elements), seconds}, {}, &Sample::rate);
    return;
  }
  lane.total.elements += static_cast<double>(elements);
  lane.total.seconds += seconds;
  ++lane.tasks;
}

// One sample stands for all of a crew's tasks, which evens out a cost that varies along the call.
void Meter::finish(const std::string& name, bool has_failed) {
  instance_->with_model([&](StoredModel& model) {
    if (!model.costs().has_learnt()) model.name = name;
    for (const Lane& lane : lanes_) {
      const Sample total = has_failed ? Sample{} : lane.total;
      if (lane.variants > 1 && (lane.tasks > 0 || lane.pick.is_trial))
        model.kernel_choice(setting_of(lane), elements_).record(lane.pick, total.elements, total.seconds);
      if (total.elements == 0 || total.seconds <= 0 || (lane.pick.is_trial && lane.pick.variant != 0)) continue;
      const double elements =
          lane.crew->kind == Device::Cpu ? elements_ : total.elements / static_cast<double>(lane.tasks);
      record(model, lane, {elements, total.rate() * elements});
    }
  });
}

void Meter::record(StoredModel& model, const Lane& lane, const Sample& sample) const {
  if (lane.expected.is_predicted())
    model.checks[lane.crew->identity.name()] = {lane.expected.seconds(sample.elements), sample.seconds};
  if (training_ != nullptr) training_->observations.push_back({*trained_features_, sample});
  model.costs().record(setting_of(lane), sample);
}

std::size_t Meter::index_of(const Crew& crew) const {
  return static_cast<std::size_t>(std::ranges::find(lanes_, &crew, &Lane::crew) - lanes_.begin());
}

Setting Meter::setting_of(const Lane& lane) const {
  return {lane.crew->hardware, lane.crew->kind != Device::Cpu, depth_};
}

} // namespace asterism::detail
