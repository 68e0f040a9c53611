#include "src/calls/rank_shares.hpp"

#include "src/cluster/balance.hpp"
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

// Or nearly all, as a grid's interior does.
bool spans_all_rows(const Operand& operand) {
  const std::size_t bytes = operand.storage->bytes();
  return operand.covered_bytes() >= bytes - bytes / 16;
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
    : all_(call, geometry), way_(way.value_or(way_of(call, all_))), partition_(met_world().home),
      name_(call.options.name.empty() ? call.skeleton : call.skeleton + (" \"" + call.options.name + '"')),
      body_(call.body), joins_totals_(way_ != Way::EveryRank && all_.workload().folds && body_->totals_travel()) {
  for (const Operand& operand : all_.all()) Spread::of(operand.storage);
  if (way_ == Way::Shared) take_balance();
  if (call.options.async) Balance::note_async_call();
  if (way_ != Way::Shared) return;
  const Workload& workload = all_.workload();
  // The results of a fold of pairs by columns are one plane, but need no input that follows the rows.
  units_ = units_of(call.recipe->are_pairs && workload.plane == workload.elements ? 1 : workload.plane);
}

// The columns that each rank needs of a sparse matrix are found once, for the home partition.
void RankShares::take_balance() {
  const bool is_sparse = all_.places().rows != nullptr;
  std::vector<Balance::Use> uses;
  for (const Operand& operand : all_.all())
    if (std::ranges::any_of(operand.needs,
                            [](const Need& need) { return rises_with_the_call(need) || need.by_columns; }))
      uses.push_back({operand.storage.get(), spans_all_rows(operand)});
  if (uses.empty()) return;
  const Balance& balance = Balance::for_call(uses, {.stays_at_home = is_sparse, .waits_for_all_ranks = joins_totals_});
  partition_ = balance.partition();
  load_ = balance.load();
}

// Sparse rows are cut by their work instead.
RankShares::Units RankShares::units_of(std::size_t places) const {
  const std::size_t count = all_.workload().elements / places;
  const Leader leader = all_.places().rows || count < 2 ? Leader{} : leader_of(all_);
  if (leader.need == nullptr) return {places};
  const std::size_t first = all_.start_of(*leader.need, 0);
  const std::size_t stride = (all_.start_of(*leader.need, (count - 1) * places) - first) / (count - 1);
  return stride == 0 ? Units{places} : Units{places, leader.operand->storage.get(), first, stride};
}

std::size_t RankShares::border(std::size_t rank) const {
  const std::size_t elements = all_.workload().elements;
  if (way_ == Way::OneRank) return rank > partition_->largest() ? elements : 0;
  if (rank == 0 || rank == world().ranks) return rank == 0 ? 0 : elements;
  const std::size_t count = elements / units_.places;
  if (units_.leader == nullptr) return partition_->border(rank, count) * units_.places;
  const std::size_t byte = std::max(rows_in(*partition_, *units_.leader, rank).first, units_.first_byte);
  return std::min(divide_up(byte - units_.first_byte, units_.stride), count) * units_.places;
}

std::optional<std::vector<std::size_t>> RankShares::key_of_ranges(const Need& need) const {
  if (all_.places().rows) return std::nullopt;
  std::vector<std::size_t> key = all_.key_of_ranges(need);
  key.insert(key.end(),
             {static_cast<std::size_t>(way_), partition_->number(), all_.workload().elements, units_.places});
  if (units_.leader != nullptr)
    key.insert(key.end(), {units_.leader->bytes(), units_.leader->rows(), units_.first_byte, units_.stride});
  return key;
}

void RankShares::narrow(Call& call, Geometry& geometry) const {
  if (way_ == Way::EveryRank) return;
  call.share = {0, Device::Cpu, border(world().rank), border(world().rank + 1)};
  narrow_to_share(call, geometry);
}

bool RankShares::follows_columns(const Need& need) const {
  return way_ == Way::Shared && need.by_columns && all_.places().rows && !all_.places().rows->columns_of_ranks.empty();
}

bool RankShares::is_for_all_ranks(const Need& need) const {
  return way_ == Way::EveryRank || (way_ == Way::Shared && need.extent == Need::Extent::All && !follows_columns(need));
}

std::vector<ByteRange> RankShares::ranges_of(const Need& need, std::size_t rank) const {
  if (!follows_columns(need)) return all_.ranges_of(need, border(rank), border(rank + 1));
  std::vector<ByteRange> ranges;
  for (const auto& [first, last] : all_.places().rows->columns_of_ranks[rank])
    ranges.push_back({need.bytes.first + first * need.unit, need.bytes.first + last * need.unit});
  return ranges;
}

Turn RankShares::exchange(bool only_reads) {
  Exchange exchange;
  exchange.mention(all_.workload().elements);
  const auto for_each_need = [&](bool Need::* wanted, auto of_all, auto of_each) {
    for (const Operand& operand : all_.all()) {
      for (const Need& need : operand.needs) {
        if (!(need.*wanted) || (only_reads && operand.written)) continue;
        const auto ranges_of_rank = [&](std::size_t rank) { return ranges_of(need, rank); };
        if (is_for_all_ranks(need)) (exchange.*of_all)(*operand.storage, need.bytes);
        else (exchange.*of_each)(*operand.storage, key_of_ranges(need), ranges_of_rank);
      }
    }
  };
  for_each_need(&Need::read, &Exchange::bring_to_all, &Exchange::bring_to_each);
  for_each_need(&Need::written, &Exchange::write_on_all, &Exchange::give_to_each);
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
  for (const Operand& operand : operands.all())
    for (const Need& need : operand.needs)
      // The exchange maps the columns that a rank's rows touch.
      if (operand.storage->host().is_partial() && !(need.by_columns && is_collective()))
        for (const ByteRange& bytes : operands.ranges_of(need, 0, operands.workload().elements))
          operand.storage->host().map(bytes);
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
