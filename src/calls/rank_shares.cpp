#include "src/calls/rank_shares.hpp"

#include "src/cluster/claims.hpp"
#include "src/cluster/exchange.hpp"
#include "src/running.hpp"

namespace asterism::detail {
namespace {

using Way = RankShares::Way;

// A rank takes over the gaps between the elements that it writes, in which another output may lie.
bool has_interleaved_outputs(const Operand& operand) {
  return std::ranges::count(operand.needs, true, &Need::written) > 1 &&
         std::ranges::any_of(operand.needs, [](const Need& need) { return need.written && !need.is_dense; });
}

bool rises_with_the_call(const Need& need) {
  return !need.backwards && need.extent != Need::Extent::All && need.extent != Need::Extent::Entries;
}

struct Leader {
  const Operand* operand = nullptr;
  const Need* need = nullptr;
};

// The argument whose rows stay where they are: the input of a fold of lines, or else the first that can.
Leader leader_of(const Operands& all) {
  Leader leader;
  for (const Operand& operand : all.all())
    for (const Need& need : operand.needs)
      if (rises_with_the_call(need) && (leader.need == nullptr || (need.through_lines && !leader.need->through_lines)))
        leader = {&operand, &need};
  return leader;
}

} // namespace

Way RankShares::way_of(const Call& call, const Operands& all) {
  if (all.workload().shares_memory || std::ranges::any_of(all.all(), has_interleaved_outputs)) return Way::OneRank;
  const bool is_whole =
      call.recipe->pattern == Pattern::Custom || (all.workload().folds && !call.body->totals_travel());
  return is_whole ? Way::EveryRank : Way::Shared;
}

RankShares::RankShares(const Call& call, const Geometry& geometry, std::optional<Way> way)
    : all_(call, geometry), way_(way.value_or(way_of(call, all_))),
      name_(call.options.name.empty() ? call.skeleton : call.skeleton + (" \"" + call.options.name + '"')),
      body_(call.body), joins_totals_(way_ != Way::EveryRank && all_.workload().folds && body_->totals_travel()) {
  for (const Operand& operand : all_.all()) Spread::of(operand.storage);
  const Workload& workload = all_.workload();
  if (way_ == Way::Shared) {
    // The results of a fold of pairs by columns are one plane, but need no input that follows the rows.
    borders_ = borders_by_owners(call.recipe->are_pairs && workload.plane == workload.elements ? 1 : workload.plane);
  } else if (way_ == Way::OneRank) {
    borders_.assign(partition().largest() + 1, 0);
    borders_.resize(world().ranks + 1, workload.elements);
  }
}

// Sparse rows are cut by their work instead.
Cut RankShares::borders_by_owners(std::size_t unit) const {
  const std::size_t elements = all_.workload().elements;
  const std::size_t units = elements / unit;
  const Leader leader = all_.places().rows || units < 2 ? Leader{} : leader_of(all_);
  const std::size_t first = leader.need == nullptr ? 0 : all_.start_of(*leader.need, 0);
  const std::size_t stride =
      leader.need == nullptr ? 0 : (all_.start_of(*leader.need, (units - 1) * unit) - first) / (units - 1);
  Cut borders{0};
  for (std::size_t rank = 1; rank < world().ranks; ++rank) {
    std::size_t border = partition().border(rank, units);
    if (stride > 0) border = divide_up(std::max(home_of(*leader.operand->storage, rank).first, first) - first, stride);
    borders.push_back(std::min(border, units) * unit);
  }
  borders.push_back(elements);
  return borders;
}

void RankShares::narrow(Call& call, Geometry& geometry) const {
  if (way_ == Way::EveryRank) return;
  call.share = {0, Device::Cpu, borders_[world().rank], borders_[world().rank + 1]};
  narrow_to_share(call, geometry);
}

bool RankShares::follows_columns(const Need& need) const {
  return way_ == Way::Shared && need.by_columns && all_.places().rows && !all_.places().rows->columns_of_ranks.empty();
}

bool RankShares::is_for_all_ranks(const Need& need) const {
  return way_ == Way::EveryRank || (way_ == Way::Shared && need.extent == Need::Extent::All && !follows_columns(need));
}

std::vector<ByteRange> RankShares::ranges_of(const Need& need, std::size_t rank) const {
  if (!follows_columns(need)) return all_.ranges_of(need, borders_[rank], borders_[rank + 1]);
  std::vector<ByteRange> ranges;
  for (const auto& [first, last] : all_.places().rows->columns_of_ranks[rank])
    ranges.push_back({need.bytes.first + first * need.unit, need.bytes.first + last * need.unit});
  return ranges;
}

Turn RankShares::exchange(bool only_reads) {
  Exchange exchange;
  exchange.mention(all_.workload().elements);
  const auto for_each_need = [&](bool Need::* wanted, auto of_all, auto of_one) {
    for (const Operand& operand : all_.all()) {
      for (const Need& need : operand.needs) {
        if (!(need.*wanted) || (only_reads && operand.written)) continue;
        if (is_for_all_ranks(need)) {
          (exchange.*of_all)(*operand.storage, need.bytes);
          continue;
        }
        for (std::size_t rank = 0; rank < world().ranks; ++rank)
          for (const ByteRange& bytes : ranges_of(need, rank)) (exchange.*of_one)(*operand.storage, rank, bytes);
      }
    }
  };
  for_each_need(&Need::read, &Exchange::bring_to_all, &Exchange::bring);
  for_each_need(&Need::written, &Exchange::give_to_owners, &Exchange::give);
  return exchange.start(name_);
}

void RankShares::join_totals() {
  const std::vector<Parcel> totals = parcels_of_ranks(name_.c_str(), body_->packed_total());
  body_->take_totals_of_ranks(std::span(totals).first(all_.workload().two_passes ? world().rank : totals.size()));
}

Turn claim_operands(const Operands& operands) {
  Claim accesses;
  for (const Operand& operand : operands.all()) {
    if (!operand.is_spread) continue;
    for (const Need& need : operand.needs)
      for (const ByteRange& bytes : operands.ranges_of(need, 0, operands.workload().elements))
        accesses.push_back({operand.storage->spread->number, bytes, need.read, need.written});
  }
  return claim(std::move(accesses));
}

std::optional<Operands> make_room(Call& call, const Geometry& geometry) {
  const auto is_spread = [](const Argument& argument) { return argument.storage && argument.storage->is_spread; };
  if (std::ranges::none_of(call.arguments, is_spread)) return std::nullopt;
  Operands operands(call, geometry);
  if (running_machine().teams.front().kind != Device::Cpu) {
    const std::lock_guard lock(submission_mutex());
    for (Operand& operand : operands.all())
      if (operand.is_spread)
        operand.room_bytes =
            operand.storage->tiling().make_room(operands.reach_of(operand, 0, operands.workload().elements));
  }
  // It is never 0, which tells such a call's signature from one that needs no claim.
  for (std::size_t index = 0; index < call.arguments.size(); ++index)
    if (is_spread(call.arguments[index]))
      call.arguments[index].room_bytes =
          operands.all().empty() ? 1
                                 : std::max<std::size_t>(operands.all()[operands.of_arguments()[index]].room_bytes, 1);
  return operands;
}

} // namespace asterism::detail
