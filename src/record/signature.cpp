#include "src/record/signature.hpp"

#include "schedulers/policy.hpp"
#include "src/record/in_place.hpp"
#include "src/running.hpp"

namespace asterism::detail {
namespace {

// A short line is left to one thread.
constexpr std::size_t least_shared_line = 257;
// From here on, a stencil on ranks is not batched. Its borders get tasks of their own, so that the inside is always
// computed while the halos travel. Several cores manage that in most batches too.
constexpr std::size_t least_elements_for_border_tasks = std::size_t{1} << 20;
constexpr std::size_t least_elements_for_border_tasks_on_cores = std::size_t{1} << 24;

std::vector<std::weak_ptr<const RowTable>> disown_row_tables(Call& call) {
  std::vector<std::weak_ptr<const RowTable>> tables;
  for (Argument& argument : call.arguments) {
    if (!argument.rows) continue;
    tables.emplace_back(argument.rows);
    argument.rows = {std::shared_ptr<void>(), argument.rows.get()};
  }
  return tables;
}

std::optional<Operands> operands_by_positions(const Call& call, Geometry geometry) {
  if (call.recipe->pattern != Pattern::Lines || call.recipe->walk != Walk::Runs || geometry.shape.size() != 1 ||
      call.line_length < least_shared_line || call.options.reproducible || call.share)
    return std::nullopt;
  geometry.shape = geometry.positions;
  geometry.grid.line_length = 0;
  return Operands(call, geometry);
}

cpu::Traffic traffic_of(const Operands& operands, const Machine& machine) {
  const auto output = std::ranges::find(operands.all(), true, &Operand::written);
  if (output == operands.all().end() || output->covered_bytes() < machine.cache_bytes / 2) return cpu::Traffic::Cached;
  return operands.traffic_past_the_cache();
}

bool suits_batches(const Signature& signature) {
  const Workload& workload = signature.placement.workload;
  // With a grain, CPUs fold into copies of their own. Their other calls on shared memory are too uneven for a batch's
  // even cut.
  const Team* const team = signature.context.team;
  const bool is_even = !workload.shares_memory || signature.call.grain > 0 || has_sums(*signature.call.recipe) ||
                       (team != nullptr && team->kind != Device::Cpu);
  return signature.call.recipe->pattern != Pattern::Custom && is_even && !workload.streams() &&
         !signature.placement.has_fixed_split() &&
         (!workload.two_passes || (fold_piece(workload) == workload.elements && !signature.context.is_ranks_share)) &&
         (!signature.context.is_ranks_share || workload.halo_planes == 0 ||
          workload.elements < (signature.is_ranks_stencil_on_cores() ? least_elements_for_border_tasks_on_cores
                                                                     : least_elements_for_border_tasks));
}

} // namespace

bool Signature::is_ranks_stencil_on_cores() const {
  return context.is_ranks_share && placement.workload.halo_planes > 0 && placement.kinds == mask_of(Device::Cpu) &&
         placement.teams.front()->workers.size() > 1 && policy::is_active();
}

// A new hold waits for all halos. A loop needs one at each step if it rotates three grids, or has a temporary.
void Signature::note_hold(bool is_joined) const {
  constexpr int most_new_holds = 6;
  if (placement.workload.elements < least_elements_for_border_tasks || !is_ranks_stencil_on_cores()) return;
  new_holds = is_joined ? 0 : new_holds + 1;
  if (new_holds == most_new_holds) can_be_batched = false;
}

Signature::Signature(Call first, const CallContext& given)
    : row_tables(disown_row_tables(first)), call(std::move(first)), context(given), machine(&running_machine()),
      geometry(check_call(call)), operands(call, geometry), by_positions(operands_by_positions(call, geometry)),
      placement(place(call, operands, *machine, context.wanted)), instance(&instances().of(call)),
      account(
          &account_named(call.options.name.empty() ? call.skeleton + instance->function_names() : call.options.name)),
      traffic(traffic_of(operands, *machine)), value_offsets{0}, can_be_batched(suits_batches(*this)),
      can_be_in_place(detail::can_be_in_place(call, geometry.grid)),
      may_block(any_function(*call.recipe, [](const FunctionInfo& each) { return each.kind == FunctionKind::Plain; })) {
  if (context.team != nullptr) narrow(placement, *context.team);
  // Only a batch is sure to stay with one team.
  else if (context.is_to_run && placement.workload.shares_memory && !can_be_batched)
    narrow(placement, *placement.teams.back());
  if (placement.workload.elements > 0 &&
      std::ranges::any_of(placement.teams, [](const Team* team) { return team->calibration.has_value(); }))
    features = instance->features(call, geometry.grid, placement.workload.elements, placement.depth);
  timings.resize(placement.teams.size());
  for (std::size_t operand = 0; operand < operands.all().size(); ++operand) {
    const std::vector<std::size_t>& of_arguments = operands.of_arguments();
    argument_of_operand.push_back(
        static_cast<std::size_t>(std::ranges::find(of_arguments, operand) - of_arguments.begin()));
    operands.all()[operand].storage = nullptr;
    if (by_positions) by_positions->all()[operand].storage = nullptr;
  }
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    Argument& argument = call.arguments[index];
    const bool is_value = call.recipe->arguments[index].kind == ArgumentKind::Value;
    value_offsets.push_back(value_offsets.back() + (is_value ? argument.value.size() : 0));
    keeps_objects |= argument.function || argument.rows;
    argument.storage = nullptr;
    argument.function = nullptr;
  }
  call.body = nullptr;
}

std::size_t Signature::index_of(const Team& team) const {
  return static_cast<std::size_t>(std::ranges::find(placement.teams, &team) - placement.teams.begin());
}

Setting Signature::setting_on(const Team& team) const {
  return {team.hardware, team.kind != Device::Cpu, placement.depth};
}

bool Signature::has_expired() const { return std::ranges::any_of(row_tables, &std::weak_ptr<const RowTable>::expired); }

} // namespace asterism::detail
