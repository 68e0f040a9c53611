// Chooses teams for algorithms of several calls, whose containers must each stay with one team.
#include "src/calls/rank_shares.hpp"
#include "src/calls/submit.hpp"
#include "src/cluster/spread.hpp"
#include "src/plan/call_schedule.hpp"
#include "src/queue/enqueue.hpp"
#include "src/record/fixed_split.hpp"
#include "src/running.hpp"
#include "src/runtime/world.hpp"

#include <algorithm>
#include <set>

namespace asterism::detail {
namespace {

Share share_of(const Machine& machine, const Team& team, std::size_t first = 0, std::size_t last = 0) {
  return {static_cast<std::size_t>(&team - machine.teams.data()), team.kind, first, last};
}

std::size_t next_turn() {
  static constinit std::atomic<std::size_t> turns = 0;
  return turns++;
}

ByteRange own_bytes_of(const Storage& storage) {
  return storage.is_spread && is_collective() ? home_of(storage, world().rank) : ByteRange{0, storage.bytes()};
}

std::size_t missing_on(unsigned node, const std::set<Storage*>& inputs) {
  std::size_t bytes = 0;
  for (Storage* input : inputs) {
    if (input->queue != nullptr) input->queue->settle();
    input->refresh_residency();
    bytes += input->residency().missing_on(node, own_bytes_of(*input).first, own_bytes_of(*input).last);
  }
  return bytes;
}

// They count from the start of the call's share.
std::vector<Share> divide_among_teams(Call call, const Geometry& geometry, std::size_t merged_bytes) {
  const Machine& machine = running_machine();
  make_room(call, geometry);
  const auto signature = std::make_shared<Signature>(call, CallContext{wanted_kinds(call.options)});
  Placement& placement = signature->placement;
  const std::size_t elements = placement.workload.elements;
  if (placement.teams.size() == 1 || elements == 0) return {share_of(machine, *placement.teams.back(), 0, elements)};

  std::vector<Share> shares;
  if (forced_cut().elements_per_task > 0) {
    const std::size_t each = std::max(divide_up(elements, placement.teams.size()), forced_cut().elements_per_task);
    for (std::size_t first = 0, turn = next_turn(); first < elements; first += each)
      shares.push_back(share_of(machine, *placement.teams[turn++ % placement.teams.size()], first,
                                std::min(first + each, elements)));
    return shares;
  }

  placement.workload.merged_bytes = merged_bytes;
  Op op(signature, call);
  op.id.job = Job::current() != nullptr ? Job::current()->id : 0;
  const std::lock_guard lock(submission_mutex());
  for (const std::shared_ptr<Storage>& storage : op.containers)
    if (storage->queue != nullptr) storage->queue->settle();
  const Plan plan = schedule_call(op).plan;
  for (std::size_t task = 0; task < plan.team_of.size(); ++task) {
    if (task == 0 || plan.team_of[task] != plan.team_of[task - 1])
      shares.push_back(share_of(machine, *placement.teams[plan.team_of[task]], plan.cut[task]));
    shares.back().last = plan.cut[task + 1];
  }
  return shares;
}

} // namespace

Share team_for(const CallOptions& options, std::span<const Argument> inputs) {
  const Machine& machine = running_machine();
  const ByKind<double> shares = fixed_shares_of(options);
  const KindMask wanted = wanted_kinds(options);
  std::vector<const Team*> teams;
  for (const Team& team : machine.teams)
    if ((wanted & mask_of(team.kind)) != 0) teams.push_back(&team);
  // The first call will say why.
  if (teams.empty()) return share_of(machine, machine.teams.back());
  if (forced_cut().deal_to_kinds) return share_of(machine, *teams[next_turn() % teams.size()]);

  std::set<Storage*> containers;
  std::size_t bytes = 0;
  for (const Argument& input : inputs)
    if (input.storage && containers.insert(input.storage.get()).second) bytes += own_bytes_of(*input.storage).size();
  const std::lock_guard lock(submission_mutex());
  // A device that has nearly all is better than the host that has all.
  const auto reluctance = [&](const Team* team) {
    const bool is_cpu = team->kind == Device::Cpu;
    return std::tuple(-shares[team->kind], missing_on(team->node, containers) + (is_cpu ? bytes / 8 : 0), !is_cpu);
  };
  return share_of(machine, *std::ranges::min(teams, {}, reluctance));
}

bool may_go_to_any_one_team(const CallOptions& options) {
  return !is_collective() && fixed_shares_of(options).values == ByKind<double>{}.values &&
         forced_cut().elements_per_task == 0 && forced_cut().kernel_variant == 0;
}

std::optional<Share> cpu_team_for(const CallOptions& options) {
  const Machine& machine = running_machine();
  const ByKind<double> shares = fixed_shares_of(options);
  if (is_collective() || machine.teams.back().kind != Device::Cpu ||
      (wanted_kinds(options) & mask_of(Device::Cpu)) == 0 ||
      (shares[Device::Cpu] == 0 && shares.values != ByKind<double>{}.values))
    return std::nullopt;
  return share_of(machine, machine.teams.back());
}

bool has_room(std::size_t team, std::size_t bytes) {
  const Machine& machine = running_machine();
  const Workers& workers = machine.workers[machine.teams[team].kind];
  return bytes <= workers.usable_bytes && bytes / 2 <= workers.largest_allocation;
}

OwnShare take_own_share(Call call) {
  Geometry geometry = check_call(call);
  RankShares ranks(call, geometry, RankShares::Way::Shared);
  ranks.narrow(call, geometry);
  ranks.exchange(true);
  const std::size_t first = geometry.places.position_at(0);
  return {call.share, first, geometry.places.position_at(geometry.shape.size()) - first};
}

std::vector<Share> divide(Call call, std::size_t merged_bytes, Ranks sharing) {
  Geometry geometry = check_call(call);
  const bool is_empty = geometry.shape.size() == 0;
  if (is_collective() && !is_empty) {
    // A rank with an empty share must refuse it too.
    check_views(call);
    RankShares ranks(call, geometry, sharing == Ranks::All ? RankShares::Way::Shared : RankShares::Way::OneRank);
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
