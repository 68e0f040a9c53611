// Chooses teams for algorithms of several calls, whose containers must each stay with one team.
#include "src/calls/fixed_split.hpp"
#include "src/calls/instance.hpp"
#include "src/calls/planning.hpp"
#include "src/calls/rank_shares.hpp"
#include "src/calls/submit.hpp"
#include "src/lifetime.hpp"

#include <algorithm>
#include <set>

namespace asterism::detail {
namespace {

Share share_of(const Machine& machine, const Crew& crew, std::size_t first = 0, std::size_t last = 0) {
  return {static_cast<std::size_t>(&crew - machine.crews.data()), crew.kind, first, last};
}

std::size_t next_turn() {
  static constinit std::atomic<std::size_t> turns = 0;
  return turns++;
}

std::size_t missing_on(unsigned node, const std::set<Storage*>& inputs) {
  std::size_t bytes = 0;
  for (Storage* input : inputs) {
    input->refresh_whereabouts();
    bytes += input->whereabouts().missing_on(node, 0, input->bytes());
  }
  return bytes;
}

Share nearest_team(const CallOptions& options, std::span<const Argument> inputs) {
  const Machine& machine = running_machine();
  const ByKind<double> shares = fixed_shares_of(options);
  const KindMask wanted = wanted_kinds(options);
  std::vector<const Crew*> crews;
  for (const Crew& crew : machine.crews)
    if ((wanted & mask_of(crew.kind)) != 0) crews.push_back(&crew);
  // The first call will say why.
  if (crews.empty()) return share_of(machine, machine.crews.back());
  if (forced_cut.deal_to_kinds) return share_of(machine, *crews[next_turn() % crews.size()]);

  std::set<Storage*> containers;
  std::size_t bytes = 0;
  for (const Argument& input : inputs)
    if (input.storage && containers.insert(input.storage.get()).second) bytes += input.storage->bytes();
  const std::lock_guard lock(submission_mutex());
  // A device that has nearly all is better than the host that has all.
  const auto reluctance = [&](const Crew* crew) {
    const bool is_cpu = crew->kind == Device::Cpu;
    return std::tuple(-shares[crew->kind], missing_on(crew->node, containers) + (is_cpu ? bytes / 8 : 0), !is_cpu);
  };
  return share_of(machine, *std::ranges::min(crews, {}, reluctance));
}

// They count from the start of the call's share.
std::vector<Share> divide_among_teams(Call call, const Geometry& geometry, std::size_t merged_bytes) {
  const Machine& machine = running_machine();
  Operands operands(call, geometry);
  make_room(operands);
  Placement placement = place(call, operands, machine, wanted_kinds(call.options));
  const std::size_t elements = placement.workload.elements;
  if (placement.crews.size() == 1 || elements == 0) return {share_of(machine, *placement.crews.back(), 0, elements)};

  std::vector<Share> shares;
  if (forced_cut.elements_per_task > 0) {
    const std::size_t each = std::max(divide_up(elements, placement.crews.size()), forced_cut.elements_per_task);
    for (std::size_t first = 0, turn = next_turn(); first < elements; first += each)
      shares.push_back(share_of(machine, *placement.crews[turn++ % placement.crews.size()], first,
                                std::min(first + each, elements)));
    return shares;
  }

  placement.workload.merged_bytes = merged_bytes;
  Instance& instance = Instance::of(call);
  RunningCall planned(std::move(call), geometry, instance, placement, machine);
  const std::lock_guard lock(submission_mutex());
  const Plan plan = plan_call(planned, operands, placement, {});
  for (const Operand& operand : operands.all()) operand.storage->whereabouts().carry(plan.debt, plan.pinning_debt);
  for (std::size_t task = 0; task < plan.team_of.size(); ++task) {
    if (task == 0 || plan.team_of[task] != plan.team_of[task - 1])
      shares.push_back(share_of(machine, *placement.crews[plan.team_of[task]], plan.cut[task]));
    shares.back().last = plan.cut[task + 1];
  }
  return shares;
}

} // namespace

Share team_for(const CallOptions& options, std::span<const Argument> inputs) {
  const Share share = nearest_team(options, inputs);
  return {share.team, is_collective() ? Device::Cpu : share.kind};
}

std::vector<Share> divide(Call call, std::size_t merged_bytes) {
  Geometry geometry = check_call(call);
  const bool is_empty = geometry.shape.size() == 0;
  if (is_collective() && !is_empty) {
    RankShares ranks(call, geometry, call.options.reproducible ? RankShares::Way::OneRank : RankShares::Way::Shared);
    ranks.narrow(call, geometry);
    ranks.exchange(true);
  }
  std::vector<Share> shares = divide_among_teams(std::move(call), geometry, merged_bytes);
  for (Share& share : shares) {
    share.first += geometry.places.first;
    share.last += geometry.places.first;
  }
  if (is_empty) shares.clear();
  return shares;
}

} // namespace asterism::detail
