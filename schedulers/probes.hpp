// Gives idle teams a little work, so that no model stays missing, stale or misled by one slow sample.
#pragma once

#include "schedulers/estimates.hpp"

namespace asterism::detail {

struct Probe {
  std::size_t team;
  bool takes_all; // a piece of a short call is mostly latency and cold caches, and would tell little
};

// What the planner remembers about the idle teams of a function.
class Probes {
public:
  // The team to try in this call, which would otherwise take `seconds`. Probes take a falling part of all the time.
  [[nodiscard]] std::optional<Probe> due(const Situation& situation, const Estimates& estimates, const Borders& borders,
                                         double seconds);
  // Whether the next call should wait for the result of that team's latest probe.
  [[nodiscard]] bool is_early(const Situation& situation, std::size_t team) const;

private:
  struct Idleness {
    unsigned node = host_node;
    double seconds = 0;
    unsigned probes = 0;
    unsigned whole_calls_left = 0;
  };

  Idleness& of(const TeamModel& team);

  std::vector<Idleness> idle_;
  std::uint64_t surprises_ = 0;
};

// A smaller piece would take the team just as long.
std::size_t least_probe(const TeamModel& team, const Workload& workload);

// Gives a team without a share a piece that it should finish within about half of `seconds`.
void add_probe(const Situation& situation, const Estimates& estimates, std::size_t team, double seconds,
               Borders& borders);

} // namespace asterism::detail
