// One range of a call as a task, and the codelet functions that run it.
#pragma once

#include "src/backend.hpp"
#include "src/execute/pieces.hpp"
#include "src/execute/running_call.hpp"
#include "src/record/operands.hpp"

#include <chrono>
#include <functional>

namespace asterism::detail {

class Task {
public:
  using Clock = std::chrono::steady_clock;

  // It does the call's pieces [first_piece, last_piece): CPUs one by one, and a device all as one. The operands' tiles
  // must have been arranged for it. Fenced tasks tell StarPU that they only read what they share, and so run side by
  // side. One without pieces is a fence: it writes just that.
  Task(std::shared_ptr<RunningCall> call, const Operands& operands, Pass pass, std::size_t first_piece,
       std::size_t last_piece, bool is_fenced = false);

  // The StarPU task owns the Task.
  static starpu_task* wrap(std::unique_ptr<Task> own);
  // The step between a scan's passes. It needs no worker.
  static starpu_task* make_carry_step(const std::shared_ptr<RunningCall>& call);
  // Nor does this, which counts down.
  static starpu_task* make_signal(const std::shared_ptr<Countdown>& signal);

  // The codelet function of every kind of worker.
  static void execute(void** buffers, void* task) { static_cast<Task*>(task)->run(buffers); }

  // For StarPU's own policies.
  static double expected_microseconds(starpu_task* task, starpu_perfmodel_arch* arch, unsigned implementation);

  // StarPU frees a task's tiles for others before it calls end(), and only its implicit order holds those back. A task
  // outside that order must therefore leave the marks to somebody else. This gives the tiles that it writes.
  [[nodiscard]] std::vector<Tile*> leave_marking();

  // Called on the worker's thread when it has ended, with the time at which that worker's previous task did.
  std::function<void(Clock::time_point)> on_end;

private:
  void run(void** buffers) noexcept;
  void inherit_failures();
  void launch(void** buffers);
  void launch_timed(const Pieces& pieces, std::span<const Location> locations);
  void end();
  void record_time(Clock::time_point previous_end, Clock::time_point now);
  [[nodiscard]] std::size_t elements() const { return call_->pieces[last_piece_] - call_->pieces[first_piece_]; }
  [[nodiscard]] std::span<const TileUse> uses_of(std::size_t operand) const;

  std::shared_ptr<RunningCall> call_;
  Pass pass_;
  std::size_t first_piece_;
  std::size_t last_piece_;
  std::vector<TileUse> uses_;
  std::vector<std::size_t> first_use_; // of each operand, and one past the last
  bool marks_its_tiles_ = true;
  const Team* team_ = nullptr;
  Clock::time_point started_;
  std::optional<Clock::time_point> ended_; // if it has waited for its kernels
  double memory_seconds_at_start_ = 0;
  // A fold's total comes straight to the host: a handle for it would cost as much as a small kernel.
  BorrowedTotal total_;
};

} // namespace asterism::detail
