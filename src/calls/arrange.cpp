#include "src/calls/arrange.hpp"

#include "src/calls/planning.hpp"

#include <cstring>

namespace asterism::detail {
namespace {

// Only for a container that a read view of this thread keeps current on the host.
std::shared_ptr<Storage> copy_from_host(const Storage& viewed) {
  auto copy = viewed.make_alike();
  std::memcpy(copy->host_data(), viewed.host_data(), viewed.bytes());
  return copy;
}

bool may_use_a_device(const Placement& placement, const Plan& plan) {
  if (placement.kinds == mask_of(Device::Cpu)) return false;
  return plan.team_of.empty() || placement.teams[plan.team_of.front()]->kind != Device::Cpu ||
         policy_places_small_tasks(placement, plan);
}

// The places at which neighbouring tasks run in different memories.
Cut borders_of(const Plan& plan) {
  if (plan.is_dealt()) return {};
  if (plan.team_of.empty()) return plan.cut;
  Cut borders;
  for (std::size_t task = 1; task < plan.team_of.size(); ++task)
    if (plan.team_of[task - 1] != plan.team_of[task]) borders.push_back(plan.cut[task]);
  if (borders.empty()) return {};
  borders.insert(borders.begin(), 0);
  borders.push_back(plan.cut.back());
  return borders;
}

} // namespace

void arrange_tiles(Operands& operands, const Placement& placement, const Plan& plan) {
  const bool uses_a_device = may_use_a_device(placement, plan);
  const Cut borders = uses_a_device ? borders_of(plan) : Cut{};
  for (Operand& operand : operands.all()) {
    operand.streams = uses_a_device && placement.workload.streams() && operand.can_stream(placement.halos_stream);
    TilingRequest request = operands.tiling_for(operand, plan.cut, borders);
    request.exact |= plan.reshapes;
    // A whole container goes to one place in any case.
    if (!operand.is_needed_whole()) request.seams = operand.storage->residency().seams();
    // New tiles would wait for the views, which a call that only reads must not.
    const bool is_viewed = !operand.written && !operand.storage->views().empty();
    const bool keeps_tiles = is_viewed && !operand.storage->tiling().must_change_for(request);
    if (is_viewed && !keeps_tiles && operand.storage->blocks_this_thread(HostAccess::Write))
      operand.storage = copy_from_host(*operand.storage);
    Storage& storage = *operand.storage;
    storage.may_be_on_a_device |= uses_a_device;
    storage.queue_behind_views(operand.written || !keeps_tiles ? HostAccess::Write : HostAccess::Read,
                               &Storage::View::holds_back_a_call);
    if (!keeps_tiles) storage.tiling().arrange(request);
    operand.tiles.assign(storage.tiling().tiles().begin(), storage.tiling().tiles().end());
  }
}

} // namespace asterism::detail
