// All that follows from a call's function, options and shapes. Calls that differ only in their containers and values
// share one, so it is worked out once.
#pragma once

#include "src/record/instance.hpp"
#include "src/record/kernels.hpp"
#include "src/record/placement.hpp"

namespace asterism::detail {

// What the circumstances of a call add to its own options.
struct CallContext {
  KindMask wanted = 0;
  const Team* team = nullptr; // that is to run it, if it can
  bool is_ranks_share = false;
  std::size_t least_lanes = 0; // for these two, see ForcedCut
  std::size_t core_cache_bytes = 0;
  bool is_to_run = false; // rather than to be divided among teams
};

struct Signature {
  // Throws if the call is misuse, or if no worker can run it.
  Signature(Call first, const CallContext& given);

  [[nodiscard]] std::size_t index_of(const Team& team) const;
  [[nodiscard]] Setting setting_on(const Team& team) const;
  [[nodiscard]] Pass last_pass() const { return has_output(call) ? Pass::Write : Pass::Fold; }
  // Whether it keeps a total for each of its pieces, in a batch.
  [[nodiscard]] bool has_totals() const { return by_positions || placement.workload.folds; }
  // Whether a sparse matrix that it describes is gone, so that another may have taken its address.
  [[nodiscard]] bool has_expired() const;
  // Whether it is a rank's share of a stencil, and only several CPU workers under our policy can run it.
  [[nodiscard]] bool is_ranks_stencil_on_cores() const;
  // A batch that begins with it has joined an open hold, or has needed a new one. Needs the submission mutex.
  void note_hold(bool is_joined) const;

  std::vector<std::weak_ptr<const RowTable>> row_tables; // the calls own them, and `call` only points to them
  Call call;                                             // the first one, without its containers, body and functions
  CallContext context;
  const Machine* machine;
  Geometry geometry;
  Operands operands;
  // If the call folds all its positions into one element: the operands as if it were cut by those.
  std::optional<Operands> by_positions;
  Placement placement;
  Instance* instance;
  Account* account;
  cpu::Traffic traffic;
  std::optional<FeaturesOrWhyNot> features; // if any of its teams is calibrated
  std::vector<Kernel> kernels;              // for each team of the placement

  std::vector<std::size_t> argument_of_operand; // the first that names it
  std::vector<std::size_t> value_offsets;       // for each argument, and then the size of all values
  bool keeps_objects = false;                   // its calls have functions in their arguments, or row tables
  mutable bool can_be_batched = false;
  bool can_be_in_place = false; // a batch may take its second operand, a temporary, for its first
  bool may_block = false;       // it has a plain callable, which can do anything
  std::uint64_t number = 0;

  // What planning has noted, under the submission mutex.
  struct Timings {
    std::size_t count = 0; // of the calls in batches that a device was told to time
    std::chrono::steady_clock::time_point latest;
  };
  mutable std::vector<Timings> timings; // for each team
  mutable int new_holds = 0;            // in a row
  mutable double seconds = 0;           // that a call is expected to take, once some have been measured
};

} // namespace asterism::detail
