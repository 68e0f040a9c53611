#include "src/calls/instance.hpp"

#include "src/calls/task.hpp"
#include "src/runtime/immortal.hpp"

#include <cerrno>
#include <unordered_map>

namespace asterism::detail {
namespace {

struct Instances {
  std::mutex mutex;
  std::unordered_map<const Recipe*, Instance> by_recipe;
};

// A type's name can recur in other files and programs, so this adds a portable function's text or the program's name.
std::string identity_of(const Recipe& recipe) {
  std::string identity = recipe.instance->name() + std::to_string(recipe.result.bytes);
  for (const FunctionInfo& function : {recipe.function, recipe.op}) {
    if (function.definition != nullptr)
      identity.append(function.definition->signature).append(function.definition->text);
    if (function.kind == FunctionKind::Plain || function.kind == FunctionKind::Lambda)
      identity += program_invocation_short_name;
  }
  return identity;
}

std::string name_of(const FunctionInfo& function) {
  switch (function.kind) {
  case FunctionKind::Identity: return "";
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

Instance& Instance::of(const Recipe& recipe) {
  auto& instances = immortal<Instances>();
  const std::lock_guard lock(instances.mutex);
  return instances.by_recipe.try_emplace(&recipe, recipe).first->second;
}

Instance::Instance(const Recipe& recipe) : Instance(recipe, identity_of(recipe)) {}

Instance::Instance(const Recipe& recipe, const std::string& identity)
    : fold_("fold", identity), write_("write", identity), opencl_program_(opencl::make_program(recipe)),
      function_names_(names_of(recipe)) {}

Instance::ModelledCodelet::ModelledCodelet(const char* label, const std::string& identity)
    : model(model_symbol(label, identity), Task::footprint) {
  codelet.cpu_funcs[0] = Task::run_on<Device::Cpu>;
  codelet.cuda_funcs[0] = Task::run_on<Device::Cuda>;
  codelet.opencl_funcs[0] = Task::run_on<Device::OpenCl>;
  codelet.cuda_flags[0] = STARPU_CUDA_ASYNC;
  codelet.opencl_flags[0] = STARPU_OPENCL_ASYNC;
  codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
  codelet.model = model.get();
  codelet.name = label;
}

} // namespace asterism::detail
