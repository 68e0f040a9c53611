// How one team runs a whole batch. It names no container, so it serves every batch with the same key.
#pragma once

#include "src/plan/batch.hpp"
#include "src/plan/kernel_schedule.hpp"
#include "src/plan/lane_schedule.hpp"

namespace asterism::detail {

struct BatchSchedule {
  // What the calls with one signature share.
  struct Profile {
    std::size_t first_call;
    std::size_t calls = 0, calls_in_place = 0;
    double seconds = 0;   // expected of one call's kernels. On CPUs it is the time of one core
    CostCurve expected{}; // where that comes from, unless it is a guess
    Kernel kernel{};
  };

  // What the batch as a whole does to a container.
  struct Access {
    ByteRange bytes;
    std::size_t first_call;
    std::size_t last_call = first_call;
    std::size_t room_bytes = 0; // that it takes on a device
    bool read = false;          // it needs what they held before
    bool written = false;
    bool is_written_last = false;
  };

  const Team* team = nullptr;
  std::vector<Profile> profiles;
  std::vector<BatchCall> calls;
  std::vector<Access> accesses;                  // for each of the batch's containers
  std::shared_ptr<const LaneSchedule> lanes;     // on CPUs
  std::shared_ptr<const KernelSchedule> kernels; // on a device, unless there is only one call
  double seconds = 0;
  bool is_guessed = false;                       // the team has never run one of the calls
  mutable std::atomic<bool> is_outdated = false; // a run took far more or less time than expected
};

// A call that a device is to time on its own, which takes a wait before and after it.
struct TimedCall {
  std::size_t call;
  Kernel kernel;
};

// One use of a schedule.
struct ScheduledBatch {
  std::shared_ptr<const BatchSchedule> schedule;
  bool feeds_the_models = false;  // with the times that CPUs take
  std::vector<TimedCall> timed{}; // in the calls' order
};

struct BatchDecision {
  std::shared_ptr<const BatchSchedule> schedule; // null if the calls are to be planned one by one
  std::size_t uses = 1;
};

enum class BatchTeam { AnyOrNone, Any, Cpus };

// These need the submission mutex. The lanes or kernels of an earlier schedule for that key are taken over if they
// still suit.
BatchDecision schedule_batch(const Batch& batch, BatchTeam allowed, const BatchSchedule* earlier);
std::vector<TimedCall> calls_to_time(const Batch& batch, const BatchSchedule& schedule);
// Notes where the batch will leave the data.
void note_batch(const Batch& batch, const BatchSchedule& schedule);

} // namespace asterism::detail
