#include "src/execute/arrange.hpp"

#include "src/plan/call_schedule.hpp"

#include <cstring>

namespace asterism::detail {
namespace {

bool is_current_on_the_host(Storage& viewed) {
  const auto keeps_it_there = [](const Storage::View& view) {
    return view.has_arrived && !view.is_partial && !view.holds_back_a_call && !view.holds_back_a_view;
  };
  return !viewed.has_a_view_against(HostAccess::Read) && std::ranges::any_of(viewed.views(), keeps_it_there);
}

std::shared_ptr<Storage> copy_from_host(const Storage& viewed) {
  auto copy = viewed.make_alike(Mapping::Whole);
  viewed.host().map({0, viewed.bytes()});
  std::memcpy(copy->host_data(), viewed.host_data(), viewed.bytes());
  return copy;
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

std::span<Tile* const> arrange_tiles(std::shared_ptr<Storage>& storage, const TilingRequest& request, bool is_written,
                                     bool uses_a_device) {
  storage->end_hold();
  // New tiles would wait for the views, which a call that only reads must not.
  const bool is_viewed = !is_written && !storage->views().empty();
  const bool keeps_tiles = is_viewed && !storage->tiling().must_change_for(request);
  if (is_viewed && !keeps_tiles && is_current_on_the_host(*storage)) storage = copy_from_host(*storage);
  storage->may_be_on_a_device |= uses_a_device;
  storage->queue_behind_views(is_written || !keeps_tiles ? HostAccess::Write : HostAccess::Read,
                              &Storage::View::holds_back_a_call);
  storage->note_tiling();
  if (!keeps_tiles) storage->tiling().arrange(request);
  return storage->tiling().tiles();
}

void arrange_tiles(Operands& operands, const Placement& placement, const Plan& plan) {
  Storage::drop_tiles_of_idle_small_ones();
  const bool uses_a_device = may_use_a_device(placement, plan);
  const Cut borders = uses_a_device ? borders_of(plan) : Cut{};
  for (Operand& operand : operands.all()) {
    operand.streams = streams(operand, placement, plan);
    TilingRequest request = operands.tiling_for(operand, plan.cut, borders);
    request.exact |= plan.reshapes;
    // A whole container goes to one place in any case.
    if (!operand.is_needed_whole()) request.seams = operand.storage->residency().seams();
    const std::span tiles = arrange_tiles(operand.storage, request, operand.written, uses_a_device);
    operand.tiles.assign(tiles.begin(), tiles.end());
  }
}

} // namespace asterism::detail
