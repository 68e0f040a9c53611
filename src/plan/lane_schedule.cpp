#include "src/plan/lane_schedule.hpp"

#include "schedulers/tuning.hpp"

#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace asterism::detail {
namespace {

using Split = LaneSchedule::Split;
using Span = LaneSchedule::Span;

Split split_into(const Workload& workload, std::size_t parts) {
  Split split{{0}, {0}};
  const bool has_totals = workload.folds && !workload.two_passes;
  if (has_totals) extend_evenly(split.pieces, workload.elements, fold_piece(workload), workload);
  else extend(split.pieces, workload.elements, parts, cut_step(workload, 8 * parts), Taper::None);
  const std::size_t pieces = split.pieces.size() - 1;
  if (has_totals && pieces > parts) {
    // The last piece may be short, so the parts go by elements.
    const double pieces_of_a_part = real(workload.elements) / real(split.pieces[1] * parts);
    for (std::size_t part = 1; part < parts; ++part)
      split.first_piece.push_back(static_cast<std::size_t>(std::lround(real(part) * pieces_of_a_part)));
    split.first_piece.push_back(pieces);
  } else {
    for (std::size_t piece = 1; piece <= pieces; ++piece) split.first_piece.push_back(piece);
  }
  return split;
}

Split split_at(const Cut& borders) {
  Split split{borders, std::vector<std::size_t>(borders.size())};
  std::iota(split.first_piece.begin(), split.first_piece.end(), 0);
  return split;
}

void for_each_call_or_group(const BatchSituation& situation, const Fusion& fusion, const auto& visit_call,
                            const auto& visit_group) {
  for (std::size_t call = 0, group = 0; call < situation.calls.size();) {
    if (group < fusion.groups.size() && fusion.groups[group].first_call == call) {
      visit_group(group);
      call = fusion.groups[group++].end_call();
    } else {
      visit_call(call++);
    }
  }
}

void spread_over(std::size_t lanes, Split& split) {
  split.part_in.assign(lanes, LaneSchedule::no_part);
  for (std::size_t part = 0; part < split.parts(); ++part) {
    split.lane_of.push_back(static_cast<std::uint32_t>(part * lanes / split.parts()));
    split.part_in[split.lane_of.back()] = static_cast<std::uint32_t>(part);
  }
}

// Finds what each step must wait for, from the bytes that the steps before it touch.
class DependencyFinder {
public:
  DependencyFinder(const BatchSituation& situation, LaneSchedule& schedule)
      : situation_(situation), schedule_(schedule), earlier_(situation.data.size()) {}

  void add(std::size_t index) {
    const BatchCall& call = situation_.calls[index];
    const CallProfile& profile = situation_.profiles[call.profile];
    add_step({index, call.profile}, [&](const Use& use) { return !profile.folds_to_output || !use.written; });
    if (!profile.folds_to_output) return;
    const auto parts = static_cast<std::uint32_t>(schedule_.splits[call.profile].parts());
    LaneSchedule::Step join{index, split_of_joins(), true};
    if (parts > 1) join.after.push_back({schedule_.steps.size() - 1, schedule_.overlaps.size()});
    if (parts > 1) schedule_.overlaps.push_back({{0, parts}});
    add_step(std::move(join), [](const Use& use) { return use.written; });
  }

  void add_group(std::size_t index) {
    const FusedCalls& group = schedule_.fusion.groups[index];
    const auto add_phase = [&](FusedCalls::Phase phase) {
      schedule_.steps.push_back(
          {group.first_call, split_of_joins() + 1 + index, false, {}, schedule_.steps.size(), index, phase});
    };
    add_phase(FusedCalls::Phase::WithinParts);
    if (group.longest_lag > 0) add_phase(FusedCalls::Phase::AtBorders);
    barrier_ = schedule_.steps.size();
    for (std::vector<Access>& accesses : earlier_) accesses.clear();
    for (std::size_t call = group.first_call; call < group.end_call(); ++call)
      if (situation_.profiles[situation_.calls[call].profile].folds_to_output)
        add_step({call, split_of_joins(), true}, [](const Use& use) { return use.written; });
  }

private:
  [[nodiscard]] std::size_t split_of_joins() const { return situation_.profiles.size(); }

  // The bytes that each part of a split touches through one use.
  struct Footprint {
    std::size_t split;
    bool written;
    std::vector<ByteRange> of_parts{};
    ByteRange hull{SIZE_MAX, 0};
  };

  struct Access {
    std::size_t step;
    const Footprint* footprint;
  };

  void add_step(LaneSchedule::Step step, const auto& is_of_this_step) {
    const BatchCall& call = situation_.calls[step.call];
    const std::vector<Use>& uses = situation_.profiles[call.profile].uses;
    for (std::size_t use = 0; use < uses.size(); ++use) {
      if (!is_of_this_step(uses[use])) continue;
      const Footprint& own = footprint_of(uses[use], step.split);
      for (const Access& access : earlier_[call.containers[use]])
        if (own.written || access.footprint->written)
          if (const std::optional<std::size_t> overlap = overlap_of(own, *access.footprint))
            step.after.push_back({access.step, *overlap});
    }
    // Only now, since a sweep in place has two uses of one container.
    for (std::size_t use = 0; use < uses.size(); ++use) {
      if (!is_of_this_step(uses[use])) continue;
      const Footprint& own = footprint_of(uses[use], step.split);
      std::vector<Access>& accesses = earlier_[call.containers[use]];
      // Whoever waits for this one has then waited for those too.
      std::erase_if(accesses, [&](const Access& access) {
        return access.footprint == &own || (own.written && access.step != schedule_.steps.size() &&
                                            hull_of(own.hull, access.footprint->hull) == own.hull);
      });
      accesses.push_back({schedule_.steps.size(), &own});
    }
    step.barrier = barrier_;
    if (schedule_.splits[step.split].parts() == schedule_.lanes) barrier_ = 0;
    schedule_.steps.push_back(std::move(step));
  }

  const Footprint& footprint_of(const Use& use, std::size_t index) {
    const auto [entry, is_new] = footprints_.try_emplace(&use, Footprint{index, use.written});
    Footprint& footprint = entry->second;
    const Split& split = schedule_.splits[index];
    for (std::size_t part = 0; is_new && part < split.parts(); ++part) {
      const ByteRange bytes =
          use.reach(split.pieces[split.first_piece[part]], split.pieces[split.first_piece[part + 1]]);
      footprint.of_parts.push_back(bytes);
      if (bytes.size() > 0) footprint.hull = hull_of(footprint.hull, bytes);
    }
    return footprint;
  }

  // Nothing if every part overlaps only its own lane, which is in order anyway.
  std::optional<std::size_t> overlap_of(const Footprint& later, const Footprint& earlier) {
    const auto [entry, is_new] = overlaps_.try_emplace({&later, &earlier});
    if (!is_new) return entry->second;
    std::vector<Span> spans(later.of_parts.size());
    bool crosses_lanes = false;
    for (std::size_t part = 0; part < spans.size(); ++part) {
      const ByteRange own = later.of_parts[part];
      for (std::uint32_t other = 0; other < earlier.of_parts.size(); ++other) {
        if (!overlap(own, earlier.of_parts[other])) continue;
        spans[part] = {spans[part].last == 0 ? other : spans[part].first, other + 1};
        crosses_lanes |= schedule_.splits[later.split].lane_of[part] != schedule_.splits[earlier.split].lane_of[other];
      }
    }
    if (!crosses_lanes) return std::nullopt;
    schedule_.overlaps.push_back(std::move(spans));
    return entry->second = schedule_.overlaps.size() - 1;
  }

  const BatchSituation& situation_;
  LaneSchedule& schedule_;
  std::vector<std::vector<Access>> earlier_; // for each container, those that a later step may have to wait for
  std::size_t barrier_ = 0;                  // that some lane has not yet waited for
  std::map<const Use*, Footprint> footprints_;
  std::map<std::pair<const Footprint*, const Footprint*>, std::optional<std::size_t>> overlaps_;
};

} // namespace

std::size_t own_cores(const BatchSituation& situation) {
  return std::max<std::size_t>(situation.teams.back().workers / std::max<std::size_t>(situation.jobs, 1), 1);
}

std::size_t worthwhile_parts(const BatchSituation& situation, const Workload& workload, double core_seconds,
                             std::size_t bytes) {
  const std::size_t workers = situation.teams.back().workers;
  const auto count_of = [&](double seconds, std::size_t most) {
    return static_cast<std::size_t>(std::clamp(core_seconds / seconds, 1.0, real(std::min(most, workload.elements))));
  };
  if (workload.two_passes || workers == 1) return 1;
  const std::size_t parts = count_of(situation.jobs > 1 ? tuning::shared_piece : tuning::shortest_part, workers);
  if (parts < workers) return std::bit_floor(parts);
  const std::size_t most_for_each = std::clamp<std::size_t>(tuning::most_lanes / workers, 2, 32);
  const std::size_t for_the_cache =
      bytes / workers > 2 * tuning::most_bytes_of_a_lane ? bytes / workers / tuning::most_bytes_of_a_lane : 1;
  const std::size_t wanted = std::max(for_the_cache, situation.is_ranks_share ? tuning::lanes_of_a_ranks_worker : 1);
  return workers * std::bit_floor(std::max(
                       count_of(real(workers) * tuning::part_worth_adding, most_for_each),
                       std::min(wanted, count_of(real(workers) * tuning::shortest_added_part, most_for_each))));
}

// Calls of one size are cut alike, whatever each costs, since rows that change lanes change caches.
std::vector<std::size_t> parts_of_profiles(const BatchSituation& situation) {
  struct Total {
    double seconds = 0, calls = 0;
    std::set<std::size_t> containers;
    std::size_t bytes = 0;
  };
  std::map<std::size_t, Total> by_size;
  double all = 0;
  for (const BatchCall& call : situation.calls) {
    const CallProfile& profile = situation.profiles[call.profile];
    // A new function may be costly enough to share out even a few elements.
    const double seconds =
        profile.is_new && !profile.workload.known_cheap
            ? std::max(profile.seconds.back(), real(profile.workload.elements) * tuning::feared_element)
            : profile.seconds.back();
    Total& total = by_size[profile.workload.elements];
    total.seconds += seconds;
    total.calls += 1;
    for (const std::size_t container : call.containers)
      if (total.containers.insert(container).second) total.bytes += situation.data[container].residency->bytes();
    all += seconds;
  }
  const bool is_worth_workers =
      all > (situation.jobs > 1 ? tuning::longest_direct_call : tuning::shortest_shared_batch);
  std::vector<std::size_t> parts;
  parts.reserve(situation.profiles.size());
  for (const CallProfile& profile : situation.profiles) {
    const Total& total = by_size[profile.workload.elements];
    const std::size_t worthwhile =
        is_worth_workers ? worthwhile_parts(situation, profile.workload, total.seconds / total.calls, total.bytes) : 1;
    parts.push_back(profile.workload.two_passes ? 1 : std::max(worthwhile, situation.least_lanes));
  }
  return parts;
}

LaneSchedule schedule_lanes(const BatchSituation& situation, std::vector<std::size_t> parts) {
  LaneSchedule schedule;
  schedule.fusion = fuse_by_bands(situation, parts);
  for (std::size_t profile = 0; profile < parts.size(); ++profile)
    schedule.splits.push_back(split_into(situation.profiles[profile].workload, parts[profile]));
  schedule.splits.push_back({{0, 1}, {0, 1}});
  for (const FusedCalls& group : schedule.fusion.groups) schedule.splits.push_back(split_at(group.borders));
  schedule.wanted_parts = std::move(parts);

  // Every lane must have a step, so the splits of calls that are always fused are left out.
  std::vector<bool> is_used(schedule.splits.size(), true);
  std::fill_n(is_used.begin(), situation.profiles.size(), false);
  schedule.counts.resize(situation.profiles.size());
  for_each_call_or_group(
      situation, schedule.fusion,
      [&](std::size_t call) {
        const std::size_t profile = situation.calls[call].profile;
        is_used[profile] = true;
        schedule.counts[profile].parts += schedule.splits[profile].parts();
      },
      [&](std::size_t index) {
        const FusedCalls& group = schedule.fusion.groups[index];
        for (std::size_t call = group.first_call; call < group.end_call(); ++call) {
          LaneSchedule::Count& count = schedule.counts[situation.calls[call].profile];
          count = {count.parts + group.parts(), count.fused_calls + 1};
        }
      });
  for (std::size_t split = 0; split < is_used.size(); ++split)
    if (is_used[split]) schedule.lanes = std::max(schedule.lanes, schedule.splits[split].parts());
  for (std::size_t split = 0; split < is_used.size(); ++split)
    if (is_used[split]) spread_over(schedule.lanes, schedule.splits[split]);

  DependencyFinder finder(situation, schedule);
  for_each_call_or_group(
      situation, schedule.fusion, [&](std::size_t call) { finder.add(call); },
      [&](std::size_t group) { finder.add_group(group); });
  if (situation.is_ranks_share && schedule.lanes > 1) schedule.bytes.emplace(situation, schedule);
  return schedule;
}

} // namespace asterism::detail
