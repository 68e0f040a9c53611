#include "src/calls/placement.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>

#include <algorithm>

namespace asterism::detail {
namespace {

// Room for this many tasks lets a device fetch and write back while it computes.
constexpr std::size_t streamed_tasks_in_memory = 4;

bool uses(const Recipe& recipe, FunctionKind kind) { return recipe.function.kind == kind || recipe.op.kind == kind; }

std::string why_no_codelet(const Call& call, Device kind) {
  const Recipe& recipe = *call.recipe;
  if (kind == Device::Cpu || recipe.pattern == Pattern::Copy) return {};
  if (uses(recipe, FunctionKind::Plain)) return "a plain callable runs on CPUs only; see ASTERISM_FUNCTION";
  if (recipe.pattern != Pattern::Map && recipe.result.bytes > gpu::largest_accumulator)
    return "the accumulator is over " + std::to_string(gpu::largest_accumulator) + " bytes";
  if (kind == Device::Cuda) {
    if (!recipe.built_by_nvcc) return "the call's source file was built without asterism_enable_cuda";
    return recipe.has_cuda_kernels ? "" : "the accumulator is not trivially copyable";
  }
  if (uses(recipe, FunctionKind::Lambda)) return "an ASTERISM_LAMBDA has no OpenCL form; see ASTERISM_FUNCTION";
  constexpr const char* not_portable = " is neither a number nor an ASTERISM_STRUCT";
  if (!recipe.result.portable()) return std::string("the result's type") + not_portable;
  for (std::size_t index = 0; index < recipe.arguments.size(); ++index)
    if (!recipe.arguments[index].element.portable()) return "the type of " + argument_label(call, index) + not_portable;
  return {};
}

// The most elements that a task may have on those workers: all, fewer if it must stream, or 0 if that cannot help.
std::size_t longest_task(const Operands& operands, const Workers& workers) {
  const Workload workload = operands.workload();
  std::size_t resident = 0;
  std::size_t streamed = 0;
  std::size_t largest_streamed = 0;
  for (const Operand& operand : operands.all()) {
    const std::size_t bytes = operand.storage->bytes();
    (operand.streams() ? streamed : resident) += bytes;
    if (operand.streams()) largest_streamed = std::max(largest_streamed, bytes);
    else if (bytes > workers.largest_allocation) return 0;
  }
  if (resident + streamed <= workers.usable_bytes && largest_streamed <= workers.largest_allocation) return SIZE_MAX;
  if (resident >= workers.usable_bytes || streamed == 0) return 0;
  const std::size_t room =
      std::min((workers.usable_bytes - resident) / streamed_tasks_in_memory, workers.largest_allocation / 2);
  return room / (streamed / workload.elements + 1);
}

bool needs_whole_rows(const Operands& operands) {
  return std::ranges::any_of(operands.all(), [](const Operand& operand) {
    return std::ranges::find(operand.needs, Need::Extent::Rows, &Need::extent) != operand.needs.end();
  });
}

// Returns why not, or nothing after adjusting the placement to the device's memory.
std::string fit_into(const Workers& workers, const Operands& operands, Placement& placement) {
  const std::size_t longest = longest_task(operands, workers);
  if (longest == SIZE_MAX) return {};
  Workload& workload = placement.workload;
  const bool whole_planes = workload.whole_planes || needs_whole_rows(operands);
  if (longest < (whole_planes ? workload.plane : 1))
    return "what one task needs does not fit the device's memory (" + std::to_string(workers.usable_bytes >> 20) +
           " MB usable)";
  workload.whole_planes = whole_planes;
  workload.longest_task = std::min(workload.longest_task, longest);
  placement.streaming = true;
  return {};
}

} // namespace

Placement place(const Call& call, const Operands& operands, const Machine& machine, KindMask wanted) {
  Placement placement;
  placement.workload = operands.workload();
  for (const Device kind : all_kinds) {
    const Workers& workers = machine.workers[kind];
    std::string& why_not = placement.left_out[kind];
    why_not = (wanted & mask_of(kind)) == 0 ? "the call is restricted to other workers" : workers.why_none;
    if (why_not.empty()) why_not = why_no_codelet(call, kind);
    if (why_not.empty() && kind != Device::Cpu) why_not = fit_into(workers, operands, placement);
    if (!why_not.empty()) continue;
    placement.kinds |= mask_of(kind);
    (kind == Device::Cpu ? placement.workforce.cpus : placement.workforce.devices) += workers.ids.size();
  }
  if (placement.kinds != 0) return placement;
  std::string message = "no worker can run it.";
  for (const Device kind : all_kinds)
    if ((wanted & mask_of(kind)) != 0)
      message += std::string(" ") + name_of(kind) + ": " + placement.left_out[kind] + ".";
  refuse(call, message);
}

} // namespace asterism::detail
