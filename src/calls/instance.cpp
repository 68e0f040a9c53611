#include "src/calls/instance.hpp"

#include "perfmodels/model_folder.hpp"
#include "src/calls/task.hpp"
#include "src/runtime/immortal.hpp"
#include "src/runtime/job.hpp"

namespace asterism::detail {
namespace {

struct Instances {
  std::mutex mutex;
  std::map<InstanceKey, Instance> all;
  std::filesystem::path folder = own_model_folder();
};

// StarPU's own policies see our models through this.
starpu_perfmodel* model_for_starpu() {
  static starpu_perfmodel model = [] {
    starpu_perfmodel made{};
    made.type = STARPU_PER_ARCH;
    made.symbol = "asterism";
    made.arch_cost_function = Task::expected_microseconds;
    return made;
  }();
  return &model;
}

starpu_codelet make_codelet(const char* name) {
  starpu_codelet codelet{};
  codelet.cpu_funcs[0] = codelet.cuda_funcs[0] = codelet.opencl_funcs[0] = Task::execute;
  codelet.cuda_flags[0] = STARPU_CUDA_ASYNC;
  codelet.opencl_flags[0] = STARPU_OPENCL_ASYNC;
  allow_any_tiles(codelet);
  codelet.model = model_for_starpu();
  codelet.name = name;
  return codelet;
}

std::string name_of(const FunctionInfo& function) {
  switch (function.kind) {
  case FunctionKind::Identity:
  case FunctionKind::Formula: return "";
  case FunctionKind::Plus: return "plus";
  case FunctionKind::Multiplies: return "multiplies";
  case FunctionKind::Minimum: return "minimum";
  case FunctionKind::Maximum: return "maximum";
  case FunctionKind::Portable: return function.definition->name;
  case FunctionKind::Lambda: return "lambda";
  default: return "callable";
  }
}

std::string names_of(const Recipe& recipe) {
  const std::string function = name_of(recipe.function);
  const std::string op = name_of(recipe.op);
  if (function.empty() && op.empty()) return "";
  return "(" + function + (function.empty() || op.empty() ? "" : ", ") + op + ")";
}

} // namespace

Instance& Instance::of(const Call& call) {
  InstanceKey key{call.recipe, {}, call.options.reproducible};
  for (const void* callee : call.body->callees())
    if (callee != nullptr) key.callees.push_back(callee);
  for (const Argument& argument : call.arguments)
    if (argument.callee != nullptr) key.callees.push_back(argument.callee);
  auto& instances = immortal<Instances>();
  const std::lock_guard lock(instances.mutex);
  return instances.all.try_emplace(key, key).first->second;
}

void Instance::save_models() {
  auto& instances = immortal<Instances>();
  const std::lock_guard lock(instances.mutex);
  for (auto& [key, instance] : instances.all) instance.with_model([](const StoredModel& model) { model.save(); });
}

void Instance::forget_all() {
  auto& instances = immortal<Instances>();
  const std::lock_guard lock(instances.mutex);
  for (auto& [key, instance] : instances.all) {
    instance.with_model([](StoredModel& model) { model.forget(); });
    instance.experiences_.clear();
    instance.features_.clear();
    instance.shortcuts_ = {};
  }
}

Instance::Instance(const InstanceKey& key)
    : fold_(make_codelet("fold")), write_(make_codelet("write")), opencl_program_(opencl::make_program(*key.recipe)),
      function_names_(names_of(*key.recipe)),
      model_(immortal<Instances>().folder, identity_of(key), starpu_getenv_number("STARPU_CALIBRATE") == 2) {}

bool Instance::take_first_turn(unsigned node, Pass pass) {
  std::atomic<NodeMask>& has_run = has_run_on_[pass == Pass::Fold ? 0 : 1];
  return (has_run.fetch_or(mask_of_node(node)) & mask_of_node(node)) == 0;
}

// Jobs differ in their sizes, so each has its own, as far as they go round.
std::shared_ptr<Shortcut>& Instance::shortcut() {
  const Job* const job = Job::current();
  return shortcuts_[job != nullptr ? 1 + job->id % (shortcuts_.size() - 1) : 0];
}

const FeaturesOrWhyNot& Instance::features(const Call& call, const Grid& grid, std::size_t elements, double depth) {
  const auto [entry, is_new] = features_.try_emplace({size_class(static_cast<double>(elements)), size_class(depth)});
  if (is_new) entry->second = features_of(call, grid);
  return entry->second;
}

Experience& Instance::experience(std::size_t elements, double depth) {
  return experiences_[{size_class(static_cast<double>(elements)), size_class(depth)}];
}

void Instance::set_awaited(std::shared_ptr<Countdown> call) {
  const std::lock_guard lock(mutex_);
  awaited_ = std::move(call);
}

void Instance::wait_for_probe() {
  constexpr std::chrono::milliseconds longest_wait{200};
  constexpr int most_waits_in_vain = 3;
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Countdown> probe = awaited_;
  if (!probe) return;
  if (waits_in_vain_ < most_waits_in_vain && !probe->is_done()) {
    lock.unlock();
    probe->wait_for(longest_wait);
    lock.lock();
  }
  waits_in_vain_ = probe->is_done() ? 0 : std::min(waits_in_vain_ + 1, most_waits_in_vain);
}

} // namespace asterism::detail
