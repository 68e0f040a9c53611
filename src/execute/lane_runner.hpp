// The progress of a batch on CPUs, and the loop by which any number of threads take part in it.
//
// A thread claims a lane for as long as that lane's next part is ready. It keeps to its own lanes, and takes others
// only when their worker is away or does not get to them. So any one thread can finish the batch, once no lane is
// held back.
#pragma once

#include "src/plan/lane_schedule.hpp"

#include <atomic>
#include <chrono>
#include <span>

namespace asterism::detail {

class RunningBatch;

class LaneRunner {
public:
  using Clock = std::chrono::steady_clock;

  static constexpr std::size_t no_worker = SIZE_MAX;

  // No thread may be in work(). With `has_a_thread`, that one will finish the batch, since it has the memory for that
  // in its cache. Otherwise whoever runs the last part does. No thread runs a lane that is held back, until it is let
  // go.
  void reset(RunningBatch& batch, bool has_a_thread, std::span<const std::size_t> held_back);
  // The batch may have ended by the time that this returns.
  void let_go(std::span<const std::size_t> held_back);
  // Whether lanes are held back, and no other is ready.
  [[nodiscard]] bool is_stalled() const;

  // Runs parts as that worker, until the batch has ended, `must_stop` says so, or no part has been ready for a while.
  // In the last case another thread is running one, or lanes are held back. Returns whether it ran any.
  bool work(std::size_t worker, const std::function<bool()>& must_stop);

  [[nodiscard]] bool have_ended() const { return unfinished_.load(std::memory_order_acquire) == 0; }
  // Summed over threads, for the calls of one profile.
  [[nodiscard]] double seconds_of(std::size_t profile) const;
  // How much longer it has taken because lanes were held back.
  [[nodiscard]] Clock::duration time_stalled() const;

  // How BatchWorkers knows when no thread will look at this any more.
  alignas(64) std::atomic<bool> are_offered = false;
  alignas(64) std::atomic<int> visitors = 0;

private:
  // Twice the number of a lane's next step, plus one while a thread has claimed it or it is held back.
  struct alignas(64) State {
    std::atomic<std::size_t> value;
  };
  struct alignas(64) Timings {
    static constexpr std::size_t size = 8;
    std::array<double, size> seconds;
  };

  [[nodiscard]] std::pair<std::size_t, std::size_t> lanes_of(std::size_t worker) const;
  [[nodiscard]] bool is_ready(std::size_t lane, std::size_t step) const;
  [[nodiscard]] bool can_claim(std::size_t lane, std::size_t state) const;
  bool advance(std::size_t lane, std::size_t state);
  bool advance_any(std::size_t worker, bool is_attended);
  bool take_from_others(std::size_t worker, bool is_impatient);

  alignas(64) RunningBatch* batch_ = nullptr;
  const LaneSchedule* schedule_ = nullptr;
  std::size_t workers_ = 1;
  bool has_a_thread_ = false;
  std::atomic<bool> holds_lanes_back_ = false;
  Clock::duration time_before_stealing_{};
  std::size_t timings_of_a_lane_ = 0;
  std::vector<State> states_;
  std::vector<Timings> timings_;
  alignas(64) std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<Clock::time_point> latest_claim_; // while lanes are held back
  Clock::duration stall_{};                     // from then until they were let go, if no other was left
};

} // namespace asterism::detail
