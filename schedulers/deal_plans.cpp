#include "schedulers/deal_plans.hpp"

#include "schedulers/tuning.hpp"

#include <algorithm>
#include <bit>

namespace asterism::detail {
namespace {

// Dealing scatters the data. That is no loss if it goes back to the host anyway, or if the work dwarfs the transfers.
bool travels_freely(const Draft& draft, double seconds) {
  const auto is_visiting = [&](const Datum& datum) {
    const Residency& place = *datum.residency;
    const bool comes = place.is_anchored() && place.missing_on(host_node, 0, place.bytes()) == 0;
    return (!datum.read || comes) && (!datum.written || draft.estimates.output_returns());
  };
  const auto moves_cheaply = [&](const TeamModel& team) {
    return draft.estimates.moving_everything(team) < tuning::cheap_moving * seconds;
  };
  return draft.workload.streams() || std::ranges::all_of(draft.situation.data, is_visiting) ||
         std::ranges::all_of(draft.teams, moves_cheaply);
}

void make_grains(Draft& draft, std::size_t wanted, Taper taper) {
  const std::size_t count = std::clamp(std::bit_floor(wanted), tuning::fewest_grains, tuning::most_grains);
  draft.plan.cut = {0};
  if (draft.workload.streams())
    extend_evenly(draft.plan.cut, draft.workload.elements, draft.workload.elements / 256, draft.workload);
  else extend(draft.plan.cut, draft.workload.elements, count, cut_step(draft.workload, 32 * count), taper);
  draft.plan.pieces = draft.plan.cut;
}

// A costly region can hide in a large chunk, so a device's are no larger than it needs to run well.
TeamPace known_pace(const Draft& draft, const TeamModel& team, std::size_t first, std::size_t last) {
  const std::size_t share = last - first;
  const double seconds = draft.estimates.of_share(team, first, last, Horizon::ThisCall);
  TeamPace pace{team.workers, !team.is_cpu(), seconds * real(team.workers) / real(share)};
  if (team.is_cpu() || draft.workload.streams()) return pace;
  const auto runs_well = [&](std::size_t chunks) {
    return real(chunks) * (draft.estimates.computing(team, share / chunks) + 3 * tuning::device_task) < 1.1 * seconds;
  };
  std::size_t chunks = 1;
  while (chunks < 128 && 2 * chunks <= share && runs_well(2 * chunks)) chunks *= 2;
  pace.largest_chunk = share / chunks;
  return pace;
}

TeamPace predicted_pace(const Draft& draft, const Borders& borders, std::size_t index) {
  const TeamModel& team = draft.teams[index];
  const std::size_t elements = draft.workload.elements;
  const std::size_t share = borders[index + 1] - borders[index];
  TeamPace pace =
      share > 0 ? known_pace(draft, team, borders[index], borders[index + 1]) : known_pace(draft, team, 0, elements);
  pace.is_predicted = true;
  pace.from_the_end = team.is_cpu();
  pace.grows = !team.is_cpu();
  pace.largest_chunk = std::min(pace.largest_chunk, std::max(share / 32, least_probe(team, draft.workload)));
  const double part_of_all_devices =
      real(borders[draft.teams.size() - (draft.teams.back().is_cpu() ? 1 : 0)]) / real(elements);
  if (share == 0 || (!team.is_cpu() && part_of_all_devices < tuning::share_that_starts_at_once))
    pace.seconds_to_join = tuning::joining_a_deal + (team.is_cpu() ? 0 : draft.estimates.moving_wholes(team));
  return pace;
}

} // namespace

TeamPace unknown_pace(const TeamModel& team, const Workload& workload) {
  if (team.is_cpu() || workload.streams()) return {team.workers, !team.is_cpu()};
  return {
      .is_device = true, .largest_chunk = std::max(least_probe(team, workload), workload.elements / 64), .grows = true};
}

bool is_worth_dealing(const Draft& draft, double seconds) {
  return draft.workload.can_be_dealt() && seconds >= tuning::least_dealt_call && travels_freely(draft, seconds);
}

// Devices start at the front and CPUs at the end, so that the data comes to lie as later calls will want it.
void deal_probes(Draft& draft) {
  make_grains(draft, std::min<std::size_t>((draft.workload.elements >> 20) * draft.workload.work_per_element, 128),
              Taper::ToBothEnds);
  // One core may be thousands of times slower than a GPU.
  for (int refinement = 0; refinement < 2 && draft.teams.back().is_cpu() && !draft.workload.streams(); ++refinement) {
    draft.plan.cut.pop_back();
    extend(draft.plan.cut, draft.workload.elements, 3, cut_step(draft.workload, 1 << 16), Taper::ToTheEnd);
  }
  draft.plan.pieces = draft.plan.cut;
  for (const TeamModel& team : draft.teams) {
    draft.plan.paces.push_back(unknown_pace(team, draft.workload));
    draft.plan.paces.back().from_the_end = team.is_cpu();
  }
  draft.experience.borders = {0};
}

// All start at the front, so that they meet the same costs and their speeds can be compared.
void deal_shares(Draft& draft, const Borders& borders, std::optional<std::size_t> tried, double seconds) {
  const auto wanted = static_cast<std::size_t>(seconds / tuning::dealt_grain);
  if (wanted > 3 * draft.experience.grains || 3 * wanted < draft.experience.grains) draft.experience.grains = wanted;
  make_grains(draft, draft.experience.grains, Taper::ToTheEnd);
  for (std::size_t index = 0; index < draft.teams.size(); ++index) {
    const TeamModel& team = draft.teams[index];
    const std::size_t share = borders[index + 1] - borders[index];
    if (share > 0) draft.plan.paces.push_back(known_pace(draft, team, borders[index], borders[index + 1]));
    else draft.plan.paces.push_back(index == tried ? unknown_pace(team, draft.workload) : TeamPace{.workers = 0});
    // That is where the small grains are.
    draft.plan.paces.back().from_the_end = index == tried;
  }
  draft.experience.borders = teams_at_work(borders) > 1 ? borders : Borders{0};
}

// Each grain is a new tile and a transfer of its own, so they are few. The CPUs come from the end to meet the
// devices.
void deal_predicted_shares(Draft& draft, const Borders& borders, double seconds) {
  if (draft.workload.streams()) return deal_shares(draft, borders, std::nullopt, seconds);
  const std::size_t elements = draft.workload.elements;
  const auto of_a_worker = static_cast<std::size_t>(std::clamp(seconds / tuning::first_grain, 8.0, 32.0));
  const std::size_t of_all_cores = std::min(of_a_worker * draft.teams.back().workers, tuning::most_grains / 4);
  // If the device proves slow, single cores must be able to take them.
  const std::size_t of_a_device =
      std::clamp(static_cast<std::size_t>(2 * seconds / tuning::first_grain), of_a_worker, of_all_cores);
  draft.plan.cut = {0};
  // For a device's first two chunks, which it gets before its speed is known.
  const std::size_t step = cut_step(draft.workload, 128);
  const std::size_t first_border = *std::ranges::upper_bound(borders, std::size_t{0});
  extend(draft.plan.cut, std::min(elements / 64, first_border / 8) / step * step, 2, step, Taper::None);
  for (std::size_t index = 0; index < draft.teams.size(); ++index) {
    const TeamModel& team = draft.teams[index];
    const std::size_t share = borders[index + 1] - borders[index];
    draft.plan.paces.push_back(predicted_pace(draft, borders, index));
    if (share == 0) continue;
    // Each team starts on small ones, and they should meet among small ones.
    const std::size_t grains = team.is_cpu() ? of_all_cores : of_a_device;
    extend(draft.plan.cut, borders[index + 1], grains, cut_step(draft.workload, 8 * grains * (elements / share)),
           Taper::ToBothEnds);
  }
  draft.plan.pieces = draft.plan.cut;
  if (teams_at_work(borders) == 1) draft.experience.borders = {0};
  draft.plan.returns_output_at_once = draft.plan.output_returns;
}

} // namespace asterism::detail
