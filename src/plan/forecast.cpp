#include "src/plan/forecast.hpp"

#include "src/plan/backlog.hpp"
#include "src/record/training.hpp"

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

void predict(const Signature& signature, Situation& situation) {
  const Placement& placement = signature.placement;
  const auto is_new = [](const TeamModel& team) { return team.curve.empty(); };
  if (!uses_platform_model() || std::ranges::none_of(situation.teams, is_new)) return;
  const bool is_first_call = std::ranges::all_of(situation.teams, is_new);
  const auto give_up = [&](const std::string& why) {
    if (is_first_call && situation.teams.size() > 1) signature.account->note_no_prediction(why);
  };
  for (std::size_t team = 0; team < situation.teams.size(); ++team)
    if (is_new(situation.teams[team]) && !placement.teams[team]->calibration)
      return give_up(placement.teams[team]->why_no_calibration);

  const std::size_t elements = placement.workload.elements;
  if (!signature.features) return;
  const FeaturesOrWhyNot& features = *signature.features;
  if (const auto* const why = std::get_if<std::string>(&features)) return give_up(*why);
  for (std::size_t index = 0; index < situation.teams.size(); ++index) {
    TeamModel& team = situation.teams[index];
    const std::optional<StoredPlatform>& calibration = placement.teams[index]->calibration;
    if (!is_new(team) || !calibration) continue;
    const double width = team.curve.width();
    team.curve = calibration->model.curve(std::get<Features>(features), static_cast<double>(elements), !team.is_cpu());
    team.curve.set_width(width);
    team.doubt = calibration->model.doubt(std::get<Features>(features), static_cast<double>(elements));
  }
  if (!is_first_call) return;
  expect_first_transfers(placement, situation);
  signature.account->note_prediction();
}

} // namespace

Situation forecast(const Signature& signature, CallerId job) {
  const Placement& placement = signature.placement;
  Situation situation{placement.workload, {}, {}};
  situation.teams.reserve(placement.teams.size());
  signature.instance->with_model([&](StoredModel& model) {
    for (const Team* team : placement.teams) {
      const bool is_cpu = team->kind == Device::Cpu;
      const auto of_its_kind = is_cpu ? 1 : std::ranges::count(placement.teams, team->kind, &Team::kind);
      situation.teams.push_back({team->node, is_cpu ? team->workers.size() : 1, team->bus,
                                 model.costs().curve(signature.setting_on(*team)),
                                 placement.fixed_shares[team->kind] / static_cast<double>(of_its_kind),
                                 job != 0 ? backlog().seconds_on(team->node, job) : 0});
      situation.teams.back().curve.set_width(real(team->width));
    }
    situation.surprises = model.costs().surprises();
    situation.overruns = model.costs().overruns();
  });
  predict(signature, situation);
  if (job != 0) situation.jobs = std::max<std::size_t>(runnable_jobs, 1);
  return situation;
}

} // namespace asterism::detail
