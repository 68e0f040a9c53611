#include "src/record/instance.hpp"

#include "perfmodels/model_folder.hpp"
#include "src/record/identity_words.hpp"
#include "src/record/starpu_history.hpp"

#include <dlfcn.h>
#include <starpu.h>

namespace asterism::detail {
namespace {

constexpr std::chrono::milliseconds longest_wait_for_timings{600};

std::string name_of(const FunctionInfo& function) {
  switch (function.kind) {
  case FunctionKind::Identity:
  case FunctionKind::Formula: return "";
  case FunctionKind::Plus: return "plus";
  case FunctionKind::Multiplies: return "multiplies";
  case FunctionKind::Minimum: return "minimum";
  case FunctionKind::Maximum: return "maximum";
  case FunctionKind::Portable: return is_unnamed(*function.definition) ? "" : function.definition->name;
  case FunctionKind::Translated: return function.translation->name;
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

// Queued calls and instances point into the library that made the call, so a dlclose() must not unload it.
void keep_loaded(const void* address) {
  Dl_info library{};
  if (address == nullptr || dladdr(address, &library) == 0) return;
  if (void* const handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) dlclose(handle);
}

} // namespace

Instance& Instances::of(const Call& call) {
  InstanceKey key{call.recipe, {}, call.options.reproducible};
  for (const void* callee : call.body->callees())
    if (callee != nullptr) key.callees.push_back(callee);
  for (const Argument& argument : call.arguments)
    if (argument.callee != nullptr) key.callees.push_back(argument.callee);
  std::unique_lock lock(mutex_);
  if (!folder_) folder_ = own_model_folder();
  const auto [entry, is_new] = all_.try_emplace(key, key, *folder_);
  // The loader has a lock of its own, under which a library's constructors may make calls.
  lock.unlock();
  if (is_new) {
    keep_loaded(key.recipe->instance);
    std::ranges::for_each(key.callees, keep_loaded);
  }
  return entry->second;
}

void Instances::save_models() {
  const std::lock_guard lock(mutex_);
  for (auto& [key, instance] : all_) instance.with_model([](const StoredModel& model) { model.save(); });
}

void Instances::show_models_to_starpu(const Machine& machine) {
  const std::lock_guard lock(mutex_);
  for (auto& [key, instance] : all_)
    instance.with_model([&](const StoredModel& model) { write_starpu_histories(model, machine); });
}

void Instances::forget_all() {
  const std::lock_guard lock(mutex_);
  for (auto& [key, instance] : all_) instance.forget();
}

Instance::Instance(const InstanceKey& key, const std::filesystem::path& model_folder)
    : opencl_program_(opencl::make_program(*key.recipe)), function_names_(names_of(*key.recipe)),
      model_(model_folder, identity_of(key), starpu_getenv_number("STARPU_CALIBRATE") == 2) {}

void Instance::forget() {
  const std::lock_guard lock(mutex_);
  model_.forget();
  experiences_.clear();
  features_.clear();
}

bool Instance::take_first_turn(unsigned node, Pass pass) {
  std::atomic<NodeMask>& has_run = has_run_on_[pass == Pass::Fold ? 0 : 1];
  return (has_run.fetch_or(mask_of_node(node)) & mask_of_node(node)) == 0;
}

FeaturesOrWhyNot Instance::features(const Call& call, const Grid& grid, std::size_t elements, double depth) {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = features_.try_emplace({size_class(static_cast<double>(elements)), size_class(depth)});
  if (is_new) entry->second = features_of(call, grid);
  return entry->second;
}

Experience& Instance::experience(std::size_t elements, double depth) {
  return experiences_[{size_class(static_cast<double>(elements)), size_class(depth)}];
}

// Calls that pile up behind one that does not end share its deadline.
void Instance::set_awaited(std::shared_ptr<Countdown> call) {
  if (!awaited_.ended || awaited_.ended->is_done())
    awaited_.deadline = std::chrono::steady_clock::now() + longest_wait_for_timings;
  awaited_.ended = std::move(call);
}

const Instance::Awaited* Instance::awaited() {
  if (awaited_.ended && awaited_.ended->is_done()) awaited_.ended = nullptr;
  return awaited_.ended && std::chrono::steady_clock::now() < awaited_.deadline ? &awaited_ : nullptr;
}

} // namespace asterism::detail
