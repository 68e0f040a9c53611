// All that the planner is told about a batch. It names no runtime object, so a test can write one down.
#pragma once

#include "schedulers/situation.hpp"
#include "src/memory/byte_range.hpp"

#include <functional>
#include <optional>

namespace asterism::detail {

// What a call does to one of its containers.
struct Use {
  bool read = false;
  bool written = false;
  // From the first to the last byte that the elements [first, last) of the call need.
  std::function<ByteRange(std::size_t first, std::size_t last)> reach;
  std::optional<Stride> stride{};
};

// What the calls with one signature share.
struct CallProfile {
  Workload workload;
  std::vector<Use> uses;
  // For each team, the time of one call's kernels. For CPUs it is that of one core doing it all.
  std::vector<double> seconds;
  bool is_new = false;          // no team has ever run it, so those times are guesses
  bool folds_to_output = false; // the workload's elements are folded into the one that it writes
};

struct BatchCall {
  std::size_t profile;
  std::vector<std::size_t> containers; // for each use, an index into the situation's data
};

struct BatchSituation {
  std::vector<TeamModel> teams; // those that can run every call. CPUs come last
  std::vector<CallProfile> profiles;
  std::vector<BatchCall> calls;
  std::vector<Datum> data;     // one counts as read only if the batch needs what it held before
  std::vector<bool> is_gpu;    // each team
  std::size_t jobs = 0;        // of farms, that compete for the cores. It is 0 if the batch is not from one
  bool policy_is_ours = true;  // otherwise long calls are left for StarPU's policy to place
  std::size_t least_lanes = 1; // for tests, whose calls are too short to be worth several
  bool may_fuse = false;
  bool is_ranks_share = false;
  std::size_t core_cache_bytes = 0; // that a core has to itself
  std::size_t cached_bytes = 0;     // up to which the data stays near the cores from one call to the next
};

} // namespace asterism::detail
