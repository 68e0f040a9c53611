#include "src/execute/lane_runner.hpp"

#include "src/execute/batch_workers.hpp"
#include "src/execute/running_batch.hpp"

#include <thread>

namespace asterism::detail {
namespace {

using namespace std::chrono_literals;

// An idle thread looks at the lanes of workers that are present only after some time, since looking slows them, and a
// part that is stolen must bring its rows from another cache.
constexpr auto least_time_before_stealing = 4us;
constexpr auto most_time_before_stealing = 200us;
constexpr auto time_before_yielding = 16us;
// It takes one that has then stayed unclaimed for this long. A worker that is free claims its own much sooner.
constexpr auto time_to_claim = 1500ns;

} // namespace

void LaneRunner::reset(RunningBatch& batch, bool has_a_thread, std::span<const std::size_t> held_back) {
  has_a_thread_ = has_a_thread;
  batch_ = &batch;
  schedule_ = batch.schedule().lanes.get();
  workers_ = batch.schedule().team->workers.size();
  const std::chrono::duration<double> part(batch.schedule().seconds * real(std::min(workers_, schedule_->lanes)) /
                                           real(schedule_->steps.size() * schedule_->lanes));
  time_before_stealing_ = std::clamp<Clock::duration>(std::chrono::duration_cast<Clock::duration>(2 * part),
                                                      least_time_before_stealing, most_time_before_stealing);
  // StarPU-MPI's thread is about to take some worker's core.
  if (!held_back.empty()) time_before_stealing_ = least_time_before_stealing;
  if (!held_back.empty()) latest_claim_.store(Clock::now(), std::memory_order_relaxed);
  stall_ = {};
  timings_of_a_lane_ = divide_up(batch.schedule().profiles.size() + 1, Timings::size);
  if (states_.size() < schedule_->lanes) states_ = std::vector<State>(schedule_->lanes);
  if (timings_.size() < schedule_->lanes * timings_of_a_lane_) timings_.resize(schedule_->lanes * timings_of_a_lane_);
  for (std::size_t lane = 0; lane < schedule_->lanes; ++lane)
    states_[lane].value.store(2 * schedule_->next_step(lane, 0), std::memory_order_relaxed);
  for (const std::size_t lane : held_back) states_[lane].value.fetch_add(1, std::memory_order_relaxed);
  holds_lanes_back_.store(!held_back.empty(), std::memory_order_relaxed);
  unfinished_.store(schedule_->lanes, std::memory_order_relaxed);
}

void LaneRunner::let_go(std::span<const std::size_t> held_back) {
  if (const Clock::time_point claimed = latest_claim_; is_stalled()) stall_ = Clock::now() - claimed;
  holds_lanes_back_ = false;
  for (const std::size_t lane : held_back) states_[lane].value.fetch_sub(1, std::memory_order_release);
}

bool LaneRunner::is_stalled() const {
  if (!holds_lanes_back_) return false;
  for (std::size_t lane = 0; lane < schedule_->lanes; ++lane)
    if (can_claim(lane, states_[lane].value.load(std::memory_order_acquire))) return false;
  return true;
}

bool LaneRunner::work(std::size_t worker, const std::function<bool()>& must_stop) {
  batch_->prefetch();
  bool has_worked = false;
  bool is_stealing = false; // it has had nothing of its own to do since it last stole
  std::optional<Clock::time_point> idle_since;
  Clock::duration next_look{};
  while (!have_ended()) {
    const Clock::duration idle = idle_since ? Clock::now() - *idle_since : Clock::duration{};
    const bool is_impatient = is_stealing || (idle_since && idle > next_look);
    const bool has_own = advance_any(worker, false);
    if (has_own || take_from_others(worker, is_impatient)) {
      has_worked = true;
      is_stealing = !has_own && is_impatient;
      idle_since.reset();
      if (must_stop()) break;
    } else if (!idle_since) {
      is_stealing = false;
      idle_since = Clock::now();
      next_look = time_before_stealing_;
    } else if (is_impatient) {
      if (idle > time_before_yielding) break;
      next_look += least_time_before_stealing;
    } else if (idle > time_before_yielding) {
      std::this_thread::yield();
    } else {
      pause_spinning();
    }
  }
  return has_worked;
}

double LaneRunner::seconds_of(std::size_t profile) const {
  double seconds = 0;
  for (std::size_t lane = 0; lane < schedule_->lanes; ++lane)
    seconds += timings_[lane * timings_of_a_lane_ + profile / Timings::size].seconds[profile % Timings::size];
  return seconds;
}

// The lanes that were running as the stall began had about half of their work left.
LaneRunner::Clock::duration LaneRunner::time_stalled() const {
  if (stall_ == Clock::duration{}) return {};
  std::chrono::duration<double> all_lanes{};
  for (std::size_t profile = 0; profile < batch_->schedule().profiles.size(); ++profile)
    all_lanes += std::chrono::duration<double>(seconds_of(profile));
  return stall_ - std::min(stall_, std::chrono::duration_cast<Clock::duration>(all_lanes / (2 * schedule_->lanes)));
}

std::pair<std::size_t, std::size_t> LaneRunner::lanes_of(std::size_t worker) const {
  const std::size_t lanes = schedule_->lanes;
  if (worker >= std::min(lanes, workers_)) return {0, 0};
  if (lanes <= workers_) return {worker, worker + 1};
  return {worker * lanes / workers_, (worker + 1) * lanes / workers_};
}

bool LaneRunner::is_ready(std::size_t lane, std::size_t step) const {
  const LaneSchedule::Step& own = schedule_->steps[step];
  for (std::size_t other = 0; own.barrier > 0 && other < schedule_->lanes; ++other)
    if (states_[other].value.load(std::memory_order_acquire) / 2 < own.barrier) return false;
  const std::uint32_t part = schedule_->splits[own.split].part_in[lane];
  for (const LaneSchedule::Dependency& dependency : own.after) {
    const std::vector<std::uint32_t>& lane_of = schedule_->splits[schedule_->steps[dependency.step].split].lane_of;
    const auto [first, last] = schedule_->overlaps[dependency.overlap][part];
    for (std::uint32_t other = first; other < last; ++other)
      if (lane_of[other] != lane &&
          states_[lane_of[other]].value.load(std::memory_order_acquire) / 2 <= dependency.step)
        return false;
  }
  return true;
}

bool LaneRunner::can_claim(std::size_t lane, std::size_t state) const {
  return state % 2 == 0 && state / 2 < schedule_->steps.size() && is_ready(lane, state / 2);
}

bool LaneRunner::advance(std::size_t lane, std::size_t state) {
  std::atomic<std::size_t>& own = states_[lane].value;
  if (!own.compare_exchange_strong(state, state + 1, std::memory_order_acquire)) return false;
  const std::span timings = std::span(timings_).subspan(lane * timings_of_a_lane_, timings_of_a_lane_);
  std::size_t step = state / 2;
  if (step == schedule_->next_step(lane, 0)) std::ranges::fill(timings, Timings{});
  auto began = Clock::now();
  if (holds_lanes_back_.load(std::memory_order_relaxed)) latest_claim_.store(began, std::memory_order_relaxed);
  const auto charge = [&](std::size_t profile) {
    const auto now = Clock::now();
    timings[profile / Timings::size].seconds[profile % Timings::size] +=
        std::chrono::duration<double>(now - std::exchange(began, now)).count();
  };
  for (bool goes_on = true; goes_on;) {
    const LaneSchedule::Step& current = schedule_->steps[step];
    const std::size_t part = schedule_->splits[current.split].part_in[lane];
    // Workers that had to wait long at the barrier have left.
    if (current.barrier > 0 && schedule_->lanes > 1) batch_workers().call(schedule_->lanes, false);
    if (current.group == LaneSchedule::no_group) {
      batch_->run_part(current, part);
      charge(current.split);
    } else {
      batch_->run_bands(current, part, charge);
    }
    step = schedule_->next_step(lane, step + 1);
    goes_on = step < schedule_->steps.size();
    // Its neighbours may be waiting, so they are told before it looks at theirs.
    own.store(2 * step + (goes_on ? 1 : 0), std::memory_order_release);
    if (goes_on && !is_ready(lane, step)) {
      own.store(2 * step, std::memory_order_release);
      return true;
    }
  }
  if (unfinished_.fetch_sub(1, std::memory_order_acq_rel) == 1 && !has_a_thread_) batch_->finish_on_cpus();
  return true;
}

bool LaneRunner::advance_any(std::size_t worker, bool is_attended) {
  bool has_advanced = false;
  const auto [first, last] = lanes_of(worker);
  for (std::size_t lane = first; lane < last; ++lane) {
    const std::size_t state = states_[lane].value.load(std::memory_order_acquire);
    if (!can_claim(lane, state)) continue;
    if (!is_attended) {
      has_advanced |= advance(lane, state);
      continue;
    }
    for (const auto deadline = Clock::now() + time_to_claim; Clock::now() < deadline;) pause_spinning();
    if (advance(lane, state)) return true;
  }
  return has_advanced;
}

bool LaneRunner::take_from_others(std::size_t worker, bool is_impatient) {
  const std::size_t owners = std::min(schedule_->lanes, workers_);
  const bool is_alone = !are_offered.load(std::memory_order_relaxed);
  for (std::size_t turn = 1; turn <= owners; ++turn) {
    const std::size_t other = (worker + turn) % owners;
    const bool is_attended = !is_alone && batch_workers().is_present(other);
    if (other != worker && (!is_attended || is_impatient) && advance_any(other, is_attended)) return true;
  }
  return false;
}

} // namespace asterism::detail
