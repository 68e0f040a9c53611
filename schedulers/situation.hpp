// All that the planner is told about a call.
#pragma once

#include "perfmodels/cost_curve.hpp"
#include "schedulers/cuts.hpp"
#include "schedulers/residency.hpp"

#include <algorithm>

namespace asterism::detail {

// Bytes a second, from and to the host.
struct Bus {
  double pinned = 25e9;
  double pageable = 8e9;
};

// Workers that share a memory: one device, or all the CPU workers.
struct TeamModel {
  unsigned node = host_node;
  std::size_t workers = 1;
  Bus bus;                // for the CPUs, the one by which data comes home
  CostCurve curve;        // of the call's function
  double fixed_share = 0; // where the user has set the split
  double backlog = 0;     // the seconds that a call waits behind those of other jobs
  double doubt = 1;       // how many times as long as predicted the computing may well take

  [[nodiscard]] bool is_cpu() const { return node == host_node; }
};

// A container of the call.
struct Datum {
  const Residency* residency = nullptr;
  bool read = false;
  bool written = false;
  bool whole = false; // every task needs all of it, rather than its own part
  bool pinned = false;
  double pinning_seconds = 0; // 0 if it is pinned or cannot be
};

struct Situation {
  // The platform model is all that the planner has to go by.
  [[nodiscard]] bool is_only_predicted() const {
    return std::ranges::all_of(teams, [](const TeamModel& team) { return team.curve.is_predicted(); });
  }

  Workload workload;
  std::vector<TeamModel> teams; // those that can run the call, in the order of their shares. CPUs come last
  std::vector<Datum> data;
  bool may_run_directly = true; // on the calling thread
  bool may_be_batched = false;  // on the CPUs, which then need no tasks
  bool data_is_busy = false;    // with an earlier call, or away from the host, so a direct plan would end as one task
  bool may_deal = true;         // otherwise only a new function is dealt: the policy is to place the others' tasks
  std::size_t jobs = 0;         // of farms, that compete for the cores. It is 0 if the call is not from one
  std::uint64_t surprises = 0;  // these two are of the function's cost model
  double overruns = 0;

  // The planner fills these in.
  std::optional<bool> outputs_return{}; // whether the host has been reading this function's results
  bool ran_directly = false;            // the last time
  bool may_be_costly = false;           // whatever the models say
};

// Team k's share is [borders[k], borders[k + 1]), which may be empty.
using Borders = std::vector<std::size_t>;

} // namespace asterism::detail
