// How CPUs run a batch. It reads no clock and knows nothing of StarPU.
//
// Each call is cut into parts. A lane is the parts of all calls that lie at the same place, in the calls' order, and a
// worker keeps to its own lanes, so its rows stay in its cache. A part waits only for the earlier parts that touch its
// bytes. Calls that are fused are cut as one, and there are barriers around them.
#pragma once

#include "src/plan/bands.hpp"
#include "src/plan/lane_bytes.hpp"

#include <cstdint>

namespace asterism::detail {

struct LaneSchedule {
  static constexpr std::uint32_t no_part = UINT32_MAX;
  static constexpr std::size_t no_group = SIZE_MAX;

  struct Span {
    std::uint32_t first = 0, last = 0;
  };

  // One way to cut a call.
  struct Split {
    Cut pieces;                           // a fold keeps a total for each, and they follow from its size alone
    std::vector<std::size_t> first_piece; // of each part, and one past the last
    std::vector<std::uint32_t> lane_of{}; // each part
    std::vector<std::uint32_t> part_in{}; // each lane, or no_part

    [[nodiscard]] std::size_t parts() const { return first_piece.size() - 1; }
  };

  // Part p must wait for the parts overlaps[overlap][p] of an earlier step.
  struct Dependency {
    std::size_t step, overlap;
  };

  // A call is one step, and so is each phase of fused calls. A fold to an output has a further one, of one part, which
  // joins the totals.
  struct Step {
    std::size_t call, split;
    bool joins = false;
    std::vector<Dependency> after{};
    std::size_t barrier = 0; // all steps before that one must have ended in every lane
    std::size_t group = no_group;
    FusedCalls::Phase phase{};
  };

  // What the report gets for all calls of a profile.
  struct Count {
    std::size_t parts = 0, fused_calls = 0;
  };

  // The first step from that one on in which the lane has a part, or the number of steps.
  [[nodiscard]] std::size_t next_step(std::size_t lane, std::size_t from) const {
    while (from < steps.size() && splits[steps[from].split].part_in[lane] == no_part) ++from;
    return from;
  }

  std::vector<std::size_t> wanted_parts; // of each profile, from which all the rest follows
  std::size_t lanes = 1;
  Fusion fusion;
  std::vector<Split> splits; // one for each profile, the one of the joins, and one for each group of fused calls
  std::vector<std::vector<Span>> overlaps;
  std::vector<Step> steps;
  std::vector<Count> counts;      // of each profile
  std::optional<LaneBytes> bytes; // if a rank's messages may be under way as it starts
};

// These need CPUs as the situation's last team.
std::size_t own_cores(const BatchSituation& situation);
// For a call that takes one core so long, where the calls of its size have containers of so many bytes.
std::size_t worthwhile_parts(const BatchSituation& situation, const Workload& workload, double core_seconds,
                             std::size_t bytes);
std::vector<std::size_t> parts_of_profiles(const BatchSituation& situation);
LaneSchedule schedule_lanes(const BatchSituation& situation, std::vector<std::size_t> parts);

} // namespace asterism::detail
