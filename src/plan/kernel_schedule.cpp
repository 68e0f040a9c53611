#include "src/plan/kernel_schedule.hpp"

#include "src/plan/batch_schedule.hpp"
#include "src/plan/fusion_report.hpp"
#include "src/plan/obstacles.hpp"
#include "src/portable/glue.hpp"
#include "src/record/kernel_builder.hpp"

namespace asterism::detail {
namespace {

bool needs_a_kernel_of_its_own(const ArgumentType& type) {
  using enum ArgumentKind;
  return type.kind == Offsets || type.kind == Shared || type.kind == Updated || type.per_entry || type.is_closure;
}

std::string_view obstacle_to_any_kernel(const Signature& signature) {
  const Call& call = signature.call;
  const Recipe& recipe = *call.recipe;
  if (!signature.machine->may_fuse) return obstacle::switched_off;
  if (call.options.reproducible) return obstacle::reproducible;
  if ((recipe.pattern != Pattern::Map && recipe.pattern != Pattern::Reduce && !signature.by_positions) ||
      call.options.product || signature.geometry.places.rows ||
      std::ranges::any_of(recipe.arguments, needs_a_kernel_of_its_own))
    return obstacle::other_kind;
  return why_no_source(call).empty() ? std::string_view() : obstacle::no_source;
}

// Such a call divides by its extents, or tests for its edges.
bool needs_coordinates(const Recipe& recipe) {
  return std::ranges::any_of(recipe.arguments, [&](const ArgumentType& type) {
    using enum ArgumentKind;
    return type.kind == Region || type.kind == Pool ||
           (recipe.rank > 1 && (type.is_block || type.along != all_axes || (type.kind == Index && type.rank > 1)));
  });
}

KernelProfile::Argument kernel_argument(const Signature& signature, std::size_t index, std::size_t of_operand) {
  const ArgumentType& type = signature.call.recipe->arguments[index];
  const Operand& operand = signature.operands.all()[of_operand];
  const ByteRange reach = signature.operands.reach_of(operand, 0, signature.placement.workload.elements);
  const std::size_t first_byte = signature.call.arguments[index].first * operand.element_bytes;
  const bool is_own_element = type.kind == ArgumentKind::Scalar
                                  ? signature.geometry.positions.size() == 1
                                  : (type.kind == ArgumentKind::Element || type.kind == ArgumentKind::Kept) &&
                                        type.along == all_axes && !type.is_block;
  return {.index = index,
          .operand = of_operand,
          .element = type.element.id != nullptr ? *type.element.id : typeid(void),
          .first_byte = first_byte,
          .reach = reach,
          .is_pointwise = is_own_element && !(type.written && signature.by_positions),
          .read = !type.written || signature.geometry.skips_border,
          .written = type.written,
          .is_whole_container = !signature.call.share && !operand.is_spread &&
                                signature.geometry.shape.size() * type.element.bytes == operand.bytes,
          .replaces_its_reach = operand.written && !operand.read};
}

KernelProfile kernel_profile_of(const Signature& signature, const Team& device) {
  const Recipe& recipe = *signature.call.recipe;
  const Geometry& geometry = signature.geometry;
  KernelProfile profile{obstacle_to_any_kernel(signature)};
  for (std::size_t index = 0; index < recipe.arguments.size(); ++index)
    if (const std::size_t operand = signature.operands.of_arguments()[index]; operand != Operands::none)
      profile.arguments.push_back(kernel_argument(signature, index, operand));
    else if (profile.obstacle.empty() && portable::passes_buffer(recipe.arguments[index].kind))
      profile.obstacle = obstacle::empty_argument;
  if (!profile.obstacle.empty()) return profile;
  profile.gains_from_constants = device.is_gpu && recipe.pattern == Pattern::Map && needs_coordinates(recipe);
  for (const ArgumentType& output : std::span(recipe.arguments).first(recipe.outputs))
    if (output.kind != ArgumentKind::Element) profile.obstacle = obstacle::scattered_output;
  const std::size_t count = signature.by_positions ? geometry.positions.size() : signature.placement.workload.elements;
  profile.positions = {
      {geometry.grid.extent, geometry.grid.extent + recipe.rank}, geometry.places.first, geometry.places.first + count};
  profile.folds = recipe.pattern != Pattern::Map;
  profile.value_bytes = portable::value_bytes(recipe) + portable::carry_words(recipe) * sizeof(std::uint64_t);
  return profile;
}

double saving_of(const KernelSchedule::Group& group, const BatchSchedule& schedule) {
  double seconds = 0;
  for (const BatchCall& call : std::span(schedule.calls).subspan(group.first_call, group.calls))
    seconds += schedule.profiles[call.profile].seconds;
  return seconds * group.saving;
}

} // namespace

KernelSchedule schedule_kernels(const Batch& batch, const BatchSchedule& schedule) {
  std::vector<KernelProfile> profiles;
  profiles.reserve(schedule.profiles.size());
  for (const BatchSchedule::Profile& profile : schedule.profiles)
    profiles.push_back(kernel_profile_of(*batch.ops[profile.first_call].signature, *schedule.team));
  KernelGroups found = group_into_kernels(profiles, schedule.calls, {batch.is_dropped.begin(), batch.is_dropped.end()});

  KernelSchedule made{{}, {}, std::move(found.obstacles)};
  for (KernelGroup& group : found.groups) {
    std::shared_ptr<FusedKernel> kernel =
        kernel_builder().kernel_for(batch.ops.subspan(group.first_call, group.calls), group.flow, *schedule.team);
    if (!kernel) {
      std::ranges::fill(std::span(made.obstacles).subspan(group.first_call + 1, group.calls - 1), obstacle::too_many);
      continue;
    }
    auto use = std::ranges::find(made.uses, kernel.get(), &KernelSchedule::Use::kernel);
    if (use == made.uses.end()) use = made.uses.insert(use, {kernel.get(), made.groups.size()});
    ++use->groups;
    made.groups.push_back({std::move(group), std::move(kernel)});
  }
  return made;
}

void note_kernel_uses(const Batch& batch, const BatchSchedule& schedule) {
  const bool is_forced = batch.ops.front().signature->context.core_cache_bytes > 0;
  bool has_news = false;
  for (const KernelSchedule::Use& use : schedule.kernels->uses) {
    const KernelSchedule::Group& group = schedule.kernels->groups[use.first_group];
    if (is_forced) use.kernel->force(use.groups);
    else if (use.kernel->state() <= FusedKernel::State::Building &&
             use.kernel->add_missed_saving(real(use.groups) * saving_of(group, schedule)))
      kernel_builder().build_later(group.kernel);
    const FusedKernel::State state = use.kernel->state();
    has_news |= std::exchange(use.reported, state) != state;
  }
  if (has_news) report_fusion(batch, schedule);
}

} // namespace asterism::detail
