// A batch from when it is started until its queue has seen that it has ended.
#pragma once

#include "src/execute/batch_failures.hpp"
#include "src/execute/device_buffers.hpp"
#include "src/execute/lane_runner.hpp"
#include "src/execute/watched_total.hpp"

namespace asterism::detail {

class RunningBatch {
public:
  using Clock = std::chrono::steady_clock;

  // Takes the batch's ops, and has it run once its data is there. `owner` tells whose thread may help with it. Needs
  // the submission mutex.
  void start(Batch& batch, ScheduledBatch scheduled, const void* owner);
  // Drops the ops, and with them the user's functions. It must have ended.
  void clear();

  [[nodiscard]] const BatchSchedule& schedule() const { return *scheduled_.schedule; }
  [[nodiscard]] std::span<const Op> ops() const { return ops_; }
  [[nodiscard]] const std::shared_ptr<Countdown>& ended() const { return ended_; }

  // The rest is for its hold, and for the threads that run it.
  void take(const Batch& batch, std::shared_ptr<DataHold> hold);
  RunningBatch* next_in_hold = nullptr;

  // `is_at_once` if this is the thread that has just started it.
  void start_on_cpus(bool is_at_once, std::span<const std::size_t> held_back_lanes = {});
  // For it to start beside those messages. Nothing if all of it must wait for them.
  [[nodiscard]] std::optional<RecycledVector<std::size_t>>
  lanes_to_hold_back(std::span<const DataHold::MessageUse> uses) const;
  [[nodiscard]] LaneRunner& lanes() { return lanes_; }
  // Null if it is for workers only.
  [[nodiscard]] const void* owner() const { return owner_; }
  // What a worker needs first is in the caller's cache. Asked for together, it comes in the time of one line.
  void prefetch() const;
  void run_part(const LaneSchedule::Step& step, std::size_t part) noexcept;
  // Calls `charge` with a call's profile each time that it has run some of that call.
  void run_bands(const LaneSchedule::Step& step, std::size_t part,
                 const std::function<void(std::size_t profile)>& charge) noexcept;
  void finish_on_cpus();

  void launch(DeviceBuffers& buffers) noexcept;
  [[nodiscard]] bool has_a_mark() const { return has_a_mark_; }
  // It is watched only if all of the batch's work is done by the time that it arrives.
  [[nodiscard]] const WatchedTotal& last_total() const { return last_total_; }
  [[nodiscard]] bool has_failures() const { return failures_.has_any(); }
  [[nodiscard]] Clock::time_point launch_time() const { return launch_time_; }
  // Of an error that the device cannot pin on one call.
  void fail_on_device(const std::exception_ptr& exception);
  void finish_on_device(Clock::time_point previous_end, Clock::time_point now);

private:
  struct Total {
    std::size_t call;
    BorrowedTotal memory;
  };

  void run_pieces(std::size_t call, bool joins, std::span<const std::size_t> cut, std::size_t first, std::size_t last,
                  cpu::Traffic traffic) noexcept;
  [[nodiscard]] std::span<void*> data_of(std::size_t call) {
    return std::span(data_).subspan(first_data_[call], first_data_[call + 1] - first_data_[call]);
  }
  void launch_calls(DeviceBuffers& buffers);
  void launch_alone(std::size_t call, const DeviceBuffers& buffers);
  void address_on_device(std::size_t call, const DeviceBuffers& buffers);
  void launch_addressed(std::size_t call, const Kernel& kernel, const portable::FusedLaunch* fused);
  void launch_timed(const TimedCall& timed, const DeviceBuffers& buffers);
  bool can_fuse(const KernelSchedule::Group& group, DeviceBuffers& buffers) const;
  void launch_fused(const KernelSchedule::Group& group, DeviceBuffers& buffers);
  void launch_on_trial(const KernelSchedule::Group& group, DeviceBuffers& buffers);
  void account_for_device(Clock::time_point start, Clock::time_point end) const;
  void add_to_loads(Clock::time_point start, Clock::time_point end) const;
  void add_to_report(const BatchSchedule::Profile& profile, std::size_t tasks, double seconds) const;

  std::vector<Op> ops_;
  ScheduledBatch scheduled_;
  std::shared_ptr<Countdown> ended_;
  std::shared_ptr<DataHold> hold_;
  std::vector<BatchFailures::Container> containers_;
  const void* owner_ = nullptr;
  std::vector<void*> data_;             // of all calls' arguments
  std::vector<std::size_t> first_data_; // of each call, and one past the last
  BatchFailures failures_;
  std::array<const void*, 8> first_lines_{};
  LaneRunner lanes_;

  std::vector<Location> locations_;                    // of the latest kernel
  std::vector<portable::FusedLaunch::Member> members_; // likewise
  std::vector<const KernelSchedule::Group*> fused_;
  std::vector<Total> totals_;
  WatchedTotal last_total_;
  Clock::time_point launch_time_;
  bool has_a_mark_ = false;
};

} // namespace asterism::detail
