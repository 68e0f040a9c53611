#include "src/plan/fusion_report.hpp"

#include "src/plan/obstacles.hpp"

namespace asterism::detail {
namespace {

std::vector<Account*> accounts_of(std::span<const Op> members) {
  std::vector<Account*> accounts;
  for (const Op& op : members)
    if (std::ranges::count(accounts, op.signature->account) == 0) accounts.push_back(op.signature->account);
  return accounts;
}

void report_neighbours(std::span<const Op> members) {
  const std::vector<Account*> accounts = accounts_of(members);
  for (Account* const account : accounts)
    for (const Account* const neighbour : accounts)
      if (neighbour != account || accounts.size() == 1) account->note_fusion(*neighbour);
}

void report_obstacles(std::span<const Op> ops, std::span<const std::string_view> obstacles) {
  for (std::size_t call = 1; call < ops.size(); ++call)
    if (!obstacles[call].empty()) ops[call].signature->account->note_no_fusion(obstacles[call]);
}

// Empty if it is in use.
std::string why_unused(const FusedKernel& kernel, FusedKernel::State state) {
  using enum FusedKernel::State;
  if (state == Failed) return std::string(obstacle::failed) + kernel.why_not_built();
  return std::string(state == Slower ? obstacle::slower : state <= Building ? obstacle::not_built : "");
}

// Where calls of one name are in several kernels, the last of these states is shown.
int weight_of(const KernelSchedule::Use& use) {
  using enum FusedKernel::State;
  return use.reported == Failed ? 3 : use.reported == Slower ? 2 : use.reported >= OnTrial ? 1 : 0;
}

void report_kernels(std::span<const Op> ops, const KernelSchedule& schedule) {
  std::vector<KernelSchedule::Use> uses = schedule.uses;
  std::ranges::sort(uses, {}, weight_of);
  for (const KernelSchedule::Use& use : uses) {
    const KernelSchedule::Group& group = schedule.groups[use.first_group];
    if (group.calls == 1) continue;
    const std::span members = ops.subspan(group.first_call, group.calls);
    if (use.reported >= FusedKernel::State::OnTrial) report_neighbours(members);
    const std::string why = why_unused(*use.kernel, use.reported);
    for (const Op& op : members.subspan(1)) op.signature->account->note_no_fusion(why);
  }
  report_obstacles(ops, schedule.obstacles);
  // A call on its own keeps the reason why it is, unless its kernel has failed.
  for (const KernelSchedule::Use& use : uses)
    if (const KernelSchedule::Group& group = schedule.groups[use.first_group];
        group.calls == 1 && use.reported == FusedKernel::State::Failed)
      ops[group.first_call].signature->account->note_no_fusion(why_unused(*use.kernel, use.reported));
}

} // namespace

void report_fusion(const Batch& batch, const BatchSchedule& schedule) {
  if (schedule.kernels) return report_kernels(batch.ops, *schedule.kernels);
  if (!schedule.lanes) return report_obstacles(batch.ops, std::vector(batch.ops.size(), obstacle::one_by_one));
  report_obstacles(batch.ops, schedule.lanes->fusion.obstacles);
  for (const FusedCalls& group : schedule.lanes->fusion.groups)
    report_neighbours(batch.ops.subspan(group.first_call, group.members.size()));
}

std::string name_of_fused(std::span<const Op> members) {
  const std::vector<Account*> accounts = accounts_of(members);
  if (accounts.size() == 1) return accounts.front()->name() + " + " + accounts.front()->name();
  std::string name;
  for (const Account* const account : accounts) name += (name.empty() ? "" : " + ") + account->name();
  return name;
}

} // namespace asterism::detail
