// Decides who runs a call, and in which tasks. It reads no clock and knows nothing of StarPU.
#pragma once

#include "schedulers/dealer.hpp"
#include "schedulers/probes.hpp"

namespace asterism::detail {

// What the planner remembers of the earlier calls of one function on about the same size.
struct Experience {
  Borders borders;
  std::size_t calls = 0;
  bool ran_directly = false;
  double overruns_paid = 0; // by planning for the worst
  std::size_t cpu_tasks = 0;
  std::size_t grains = 0;
  std::size_t tries_of_the_holder = 0;
  Probes probes;
  ReadingHabit outputs; // which tells about a new container
};

struct Plan {
  Cut cut;                          // into tasks, or into the grains of a deal
  std::vector<std::size_t> team_of; // each task
  Cut pieces;                       // that a fold keeps a total for. It has all of the cut's places
  std::vector<TeamPace> paces;      // one for each team, if the call is dealt out as it runs

  bool is_direct = false;      // the CPUs run it as a batch of one, which the calling thread may do itself
  bool is_obvious = false;     // it is direct, and so would be the plan of the same call on any data on the host
  bool pins = false;           // the containers have lost as much time as pinning them takes
  bool is_probe = false;       // some team takes part only to be measured
  bool is_awaited = false;     // the next call should not be planned without what this one will tell
  bool reshapes = false;       // the cuts of earlier calls will not come back
  bool output_returns = false; // the host is expected to read the output next
  bool returns_output_at_once = false; // a deal would otherwise hold it back until the last chunk has ended
  double device_seconds = 0;           // that a call from a farm's job adds to the backlog of its first team
  std::optional<double> debt;          // these two are for the containers to carry, if the plan had a choice
  std::optional<double> pinning_debt;

  [[nodiscard]] bool is_dealt() const { return !paces.empty(); }
  // A plan that names no team may use any. A team in reserve does not count.
  [[nodiscard]] bool uses(std::size_t team) const;
};

// For a team whose speed the deal is to find.
TeamPace unknown_pace(const TeamModel& team, const Workload& workload);

// It adds to the situation what experience says. The workload must not be empty. With CPUs alone, the pieces depend on
// nothing but the workload.
Plan plan(Situation& situation, Experience& experience);

} // namespace asterism::detail
