#include "src/calls/forecast.hpp"

#include "src/calls/instance.hpp"
#include "src/calls/training.hpp"

#include <algorithm>

namespace asterism::detail {
namespace {

// A container that meets a device for the first time also needs memory there.
void expect_first_transfers(const Placement& placement, Situation& situation) {
  for (std::size_t index = 0; index < situation.teams.size(); ++index) {
    const Team& team = *placement.teams[index];
    if (!team.calibration || team.calibration->first_transfer_speed <= 0) continue;
    Bus& bus = situation.teams[index].bus;
    bus.pageable = std::min(bus.pageable, team.calibration->first_transfer_speed);
    if (team.kind != Device::Cuda) bus.pinned = bus.pageable;
  }
}

} // namespace

void forecast(const RunningCall& running, const Placement& placement, Situation& situation) {
  const auto is_new = [](const TeamModel& team) { return team.curve.empty(); };
  if (!uses_platform_model() || std::ranges::none_of(situation.teams, is_new)) return;
  const bool is_first_call = std::ranges::all_of(situation.teams, is_new);
  const auto give_up = [&](const std::string& why) {
    if (is_first_call && situation.teams.size() > 1) running.account->note_no_prediction(why);
  };
  for (std::size_t team = 0; team < situation.teams.size(); ++team)
    if (is_new(situation.teams[team]) && !placement.teams[team]->calibration)
      return give_up(placement.teams[team]->why_no_calibration);

  const std::size_t elements = placement.workload.elements;
  const auto& features = running.instance->features(running.call, running.grid, elements, placement.depth);
  if (const auto* const why = std::get_if<std::string>(&features)) return give_up(*why);
  for (std::size_t index = 0; index < situation.teams.size(); ++index) {
    TeamModel& team = situation.teams[index];
    const std::optional<StoredPlatform>& calibration = placement.teams[index]->calibration;
    if (!is_new(team) || !calibration) continue;
    const double width = team.curve.width();
    team.curve = calibration->model.curve(std::get<Features>(features), static_cast<double>(elements), !team.is_cpu());
    team.curve.set_width(width);
  }
  if (!is_first_call) return;
  expect_first_transfers(placement, situation);
  running.account->note_prediction();
}

} // namespace asterism::detail
