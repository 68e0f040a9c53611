#include "src/record/placement.hpp"

#include "src/record/checking.hpp"
#include "src/record/fixed_split.hpp"
#include "src/record/identity_words.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>

#include <algorithm>

namespace asterism::detail {
namespace {

// Room for this many tasks lets a device fetch and write back while it computes.
constexpr std::size_t streamed_tasks_in_memory = 4;
// Where a task cannot be made that small.
constexpr std::size_t least_streamed_tasks_in_memory = 2;
// Nothing overlaps the first task's fetch or the last one's write-back.
constexpr std::size_t most_streamed_task_bytes = std::size_t{128} << 20;

bool uses(const Recipe& recipe, FunctionKind kind) {
  return any_function(recipe, [&](const FunctionInfo& function) { return function.kind == kind; });
}

// Empty unless it has a function of that kind.
std::string why_not_translated(const Recipe& recipe, FunctionKind kind, const char* without_the_translator) {
  for (const FunctionInfo& function : functions_of(recipe))
    if (function.kind == kind)
      return function.translation != nullptr
                 ? std::string("a function was not translated: ") + function.translation->why_not
                 : without_the_translator;
  return {};
}

std::string why_no_codelet(const Call& call, Device kind) {
  const Recipe& recipe = *call.recipe;
  if (recipe.pattern == Pattern::Custom)
    return recipe.has_body[static_cast<std::size_t>(kind)] ? "" : "the Call has no body for it";
  if (kind == Device::Cpu && starpu_memory_nodes_get_numa_count() > 1 &&
      std::ranges::count(recipe.arguments, ArgumentKind::Shared, &ArgumentType::kind) > 0)
    return "its tasks write to one table, but the program has started StarPU with STARPU_USE_NUMA=1";
  if (kind == Device::Cpu || recipe.pattern == Pattern::Copy) return {};
  if (uses(recipe, FunctionKind::Plain))
    return why_not_translated(recipe, FunctionKind::Plain,
                              "a plain callable runs on CPUs only; see asterism_translate and ASTERISM_FUNCTION");
  if (recipe.pattern != Pattern::Map && recipe.result.bytes > gpu::largest_accumulator)
    return "the accumulator is over " + std::to_string(gpu::largest_accumulator) + " bytes";
  if (kind == Device::OpenCl) return why_no_source(call);
  if (call.options.reproducible) {
    const std::string why = why_no_source(call);
    return why.empty() ? why : "a reproducible kernel is built from source, and " + why;
  }
  if (!recipe.has_cuda_kernels && recipe.is_in_a_translated_program) return why_no_source(call);
  if (recipe.built_by_nvcc) return recipe.has_cuda_kernels ? "" : "the result is not trivially copyable";
  const std::string why = why_no_source(call);
  return why.empty() ? why : "the call's source file was built without asterism_enable_cuda, and " + why;
}

// The most elements that a task may have on those workers: all, fewer if it must stream, or 0 if that cannot help.
std::size_t longest_task(const Operands& operands, const Workers& workers, bool halos_stream,
                         std::size_t tasks_in_memory) {
  const Workload& workload = operands.workload();
  std::size_t resident = 0;
  std::size_t streamed = 0;
  std::size_t covered = 0;
  std::size_t largest_streamed = 0;
  std::size_t halo = 0;
  for (const Operand& operand : operands.all()) {
    const bool streams = operand.can_stream(halos_stream);
    (streams ? streamed : resident) += operand.room_bytes;
    if (!streams && operand.room_bytes > workers.largest_allocation) return 0;
    if (!streams) continue;
    covered += operands.share_of(operand, 0, workload.elements).size();
    largest_streamed = std::max(largest_streamed, operand.room_bytes);
    halo = std::max(halo, 2 * std::min(operand.halo_planes(), workload.elements / workload.plane) * workload.plane);
  }
  if (resident + streamed <= workers.usable_bytes && largest_streamed <= workers.largest_allocation) return SIZE_MAX;
  if (resident >= workers.usable_bytes || streamed == 0) return 0;
  const std::size_t room =
      std::min((workers.usable_bytes - resident) / tasks_in_memory, workers.largest_allocation / 2);
  const std::size_t element_bytes = divide_up(covered, workload.elements);
  const std::size_t fitting = room / element_bytes - std::min(room / element_bytes, halo);
  return std::min(fitting, std::max({most_streamed_task_bytes / element_bytes, workload.plane, 4 * halo}));
}

// Returns why not, or nothing after adjusting the placement to the device's memory.
std::string fit_into(const Workers& workers, const Operands& operands, Placement& placement) {
  Workload& workload = placement.workload;
  for (const auto& [halos_stream, tasks] :
       {std::pair(placement.halos_stream, streamed_tasks_in_memory), std::pair(true, streamed_tasks_in_memory),
        std::pair(true, least_streamed_tasks_in_memory)}) {
    const std::size_t longest = longest_task(operands, workers, halos_stream, tasks);
    if (longest == SIZE_MAX) return {};
    const bool whole_planes = workload.whole_planes || operands.share_planes();
    if (longest < (whole_planes ? workload.plane : 1)) continue;
    workload.whole_planes = whole_planes;
    workload.longest_task = std::min(workload.longest_task, longest);
    placement.halos_stream = halos_stream;
    for (const Operand& operand : operands.all())
      if (operand.can_stream(halos_stream) && !operand.needs.front().through_lines)
        workload.halo_planes = std::max(workload.halo_planes, operand.halo_planes());
    return {};
  }
  return "what one task needs does not fit the device's memory (" +
         (workers.usable_bytes >> 20 > 0 ? std::to_string(workers.usable_bytes >> 20) + " MB"
                                         : std::to_string(workers.usable_bytes >> 10) + " kB") +
         " usable)";
}

const char* why_unwanted(const Call& call) {
  if (is_checking() && call.recipe->pattern != Pattern::Custom) return "ASTERISM_CHECKED runs calls on CPUs";
  return "the call is restricted to other workers";
}

Placement place_on(const Call& call, const Operands& operands, const Machine& machine, KindMask wanted,
                   const ByKind<double>& shares) {
  Placement placement{
      .left_out = {}, .teams = {}, .fixed_shares = shares, .workload = operands.workload(), .depth = operands.depth()};
  for (const Device kind : all_kinds) {
    const Workers& workers = machine.workers[kind];
    std::string& why_not = placement.left_out[kind];
    why_not = (wanted & mask_of(kind)) != 0 ? workers.why_none : why_unwanted(call);
    if (why_not.empty() && placement.has_fixed_split() && shares[kind] == 0)
      why_not = "the fixed split gives it no share";
    if (why_not.empty()) why_not = why_no_codelet(call, kind);
    if (why_not.empty() && kind != Device::Cpu) why_not = fit_into(workers, operands, placement);
    if (why_not.empty()) placement.kinds |= mask_of(kind);
  }
  for (const Team& team : machine.teams)
    if ((placement.kinds & mask_of(team.kind)) != 0) placement.teams.push_back(&team);
  return placement;
}

} // namespace

std::string why_no_source(const Call& call) {
  const Recipe& recipe = *call.recipe;
  if (uses(recipe, FunctionKind::Lambda))
    return why_not_translated(recipe, FunctionKind::Lambda,
                              "an ASTERISM_LAMBDA has no portable text; see asterism_translate and ASTERISM_FUNCTION");
  const auto is_known = [&](const TypeInfo& type) {
    return type.portable() || (recipe.is_in_a_translated_program && type.is_plain_data);
  };
  const char* const not_portable = recipe.is_in_a_translated_program ? " is one that devices lack, or is not plain data"
                                                                     : " is neither a number nor an ASTERISM_STRUCT";
  if (!is_known(recipe.result)) return std::string("the result's type") + not_portable;
  for (std::size_t index = 0; index < recipe.arguments.size(); ++index) {
    const ArgumentType& type = recipe.arguments[index];
    if (!is_known(type.element)) return "the type of " + argument_label(call, index) + not_portable;
    if (type.member.bytes > 0 && !is_known(type.member))
      return "the result's member for " + argument_label(call, index) + not_portable;
    if (type.member.bytes > 0 && *type.member.id != *type.element.id &&
        (!type.member.portable() || !type.element.portable()))
      return "the result's member for " + argument_label(call, index) + " has another type than that output";
  }
  return {};
}

void narrow(Placement& placement, const Team& wanted) {
  const Team* const chosen = std::ranges::count(placement.teams, &wanted) > 0 ? &wanted : placement.teams.back();
  placement.teams = {chosen};
  placement.kinds = mask_of(chosen->kind);
  placement.fixed_shares = {};
}

Placement place(const Call& call, const Operands& operands, const Machine& machine, KindMask wanted) {
  const ByKind<double> shares = fixed_shares_of(call);
  Placement placement = place_on(call, operands, machine, wanted, shares);
  for (const Device kind : all_kinds)
    if (call.options.split && shares[kind] > 0 && !placement.left_out[kind].empty())
      refuse(call, std::string(".split() gives ") + name_of(kind) + " a share, but " + placement.left_out[kind]);
  // The variable is meant for the calls that it suits.
  if (placement.kinds == 0 && placement.has_fixed_split()) placement = place_on(call, operands, machine, wanted, {});
  if (placement.kinds != 0) return placement;
  std::string message = "no worker can run it.";
  for (const Device kind : all_kinds)
    if ((wanted & mask_of(kind)) != 0)
      message += std::string(" ") + name_of(kind) + ": " + placement.left_out[kind] + ".";
  refuse(call, message);
}

} // namespace asterism::detail
