#include "src/plan/fusion_report.hpp"

namespace asterism::detail {
namespace {

std::vector<Account*> accounts_of(const FusedCalls& group, std::span<const Op> ops) {
  std::vector<Account*> accounts;
  for (const Op& op : ops.subspan(group.first_call, group.members.size()))
    if (std::ranges::count(accounts, op.signature->account) == 0) accounts.push_back(op.signature->account);
  return accounts;
}

} // namespace

void report_fusion(const Batch& batch, const BatchSchedule& schedule) {
  for (std::size_t call = 1; call < batch.ops.size(); ++call) {
    const std::string_view why = schedule.lanes             ? schedule.lanes->fusion.obstacles[call]
                                 : schedule.team != nullptr ? "they ran on a device"
                                                            : "they were planned one by one";
    if (!why.empty()) batch.ops[call].signature->account->note_no_fusion(why);
  }
  if (!schedule.lanes) return;
  for (const FusedCalls& group : schedule.lanes->fusion.groups) {
    const std::vector<Account*> accounts = accounts_of(group, batch.ops);
    for (Account* const account : accounts)
      for (const Account* const neighbour : accounts)
        if (neighbour != account || accounts.size() == 1) account->note_fusion(*neighbour);
  }
}

std::string name_of(const FusedCalls& group, std::span<const Op> ops) {
  const std::vector<Account*> accounts = accounts_of(group, ops);
  if (accounts.size() == 1) return accounts.front()->name() + " + " + accounts.front()->name();
  std::string name;
  for (const Account* const account : accounts) name += (name.empty() ? "" : " + ") + account->name();
  return name;
}

} // namespace asterism::detail
