#include "src/plan/lane_bytes.hpp"

#include "src/plan/lane_schedule.hpp"

#include <set>

namespace asterism::detail {
namespace {

// All that a part may run of one of the step's calls.
std::pair<std::size_t, std::size_t> elements_of_part(const LaneSchedule& schedule, const LaneSchedule::Step& step,
                                                     std::size_t part) {
  const LaneSchedule::Split& split = schedule.splits[step.split];
  const std::size_t first = split.pieces[split.first_piece[part]];
  const std::size_t last = split.pieces[split.first_piece[part + 1]];
  if (step.group == LaneSchedule::no_group) return {first, last};
  // A part of fused calls also fills in the border before it.
  const FusedCalls& group = schedule.fusion.groups[step.group];
  if (part == 0) return {0, group.wraps ? group.borders.back() : last};
  return {first - group.longest_lag, last};
}

} // namespace

LaneBytes::LaneBytes(const BatchSituation& situation, const LaneSchedule& schedule)
    : containers_(situation.data.size()), hulls_(schedule.lanes * containers_) {
  // A loop repeats its calls.
  std::set<std::tuple<std::size_t, const Use*, std::size_t>> known;
  const auto add_call = [&](const LaneSchedule::Step& step, const BatchCall& call) {
    const CallProfile& profile = situation.profiles[call.profile];
    const LaneSchedule::Split& split = schedule.splits[step.split];
    const Cut& pieces = schedule.splits[call.profile].pieces;
    for (std::size_t index = 0; index < profile.uses.size(); ++index) {
      const Use& use = profile.uses[index];
      if (step.joins != (profile.folds_to_output && use.written)) continue;
      if (!known.emplace(step.split, &use, call.containers[index]).second) continue;
      for (std::size_t part = 0; part < split.parts(); ++part) {
        auto [first, last] = elements_of_part(schedule, step, part);
        // A fused fold takes each of its pieces in the part where that ends.
        if (profile.workload.folds) first = *std::prev(std::ranges::upper_bound(pieces, first));
        add(split.lane_of[part], call.containers[index], use.reach(first, last), use.written);
      }
    }
  };
  for (const LaneSchedule::Step& step : schedule.steps) {
    const bool is_fused = step.group != LaneSchedule::no_group;
    const std::size_t end = is_fused ? schedule.fusion.groups[step.group].end_call() : step.call + 1;
    for (std::size_t call = step.call; call < end; ++call) add_call(step, situation.calls[call]);
  }
}

void LaneBytes::add(std::size_t lane, std::size_t container, ByteRange bytes, bool are_written) {
  if (bytes.size() == 0) return;
  Hulls& own = hulls_[lane * containers_ + container];
  own.used = hull_of(own.used, bytes);
  if (are_written) own.written = hull_of(own.written, bytes);
}

} // namespace asterism::detail
