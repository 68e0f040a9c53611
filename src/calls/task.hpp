// One piece of a call as a StarPU task, and the codelet functions that run it.
#pragma once

#include "src/calls/operands.hpp"
#include "src/calls/running_call.hpp"
#include "src/cuda/backend.hpp"

#include <chrono>

namespace asterism::detail {

class Task {
public:
  // The StarPU task owns the Task. The containers' tiles must have been arranged for the cut.
  static starpu_task* make(const std::shared_ptr<RunningCall>& call, const Operands& operands, Pass pass,
                           const Cut& cut, std::size_t index);

  // The step between a scan's passes. It needs no worker.
  static starpu_task* make_carry_step(const std::shared_ptr<RunningCall>& call);

  template <Device Kind>
  static void run_on(void** buffers, void* task) {
    static_cast<Task*>(task)->run(Kind, buffers);
  }

  static std::uint32_t footprint(starpu_task* task);

private:
  using Clock = std::chrono::steady_clock;

  static void on_ready(void* task);
  static void on_end(void* task);

  void run(Device kind, void** buffers) noexcept;
  void inherit_failures();
  void launch(void** buffers);
  void end();
  [[nodiscard]] Location location_of(std::size_t operand, void** buffers) const;
  [[nodiscard]] std::span<const TileUse> uses_of(std::size_t operand) const;

  std::shared_ptr<RunningCall> call_;
  Pass pass_ = Pass::Write;
  Piece piece_{};
  std::vector<TileUse> uses_;
  std::vector<std::size_t> first_use_; // of each operand, and one past the last
  Device kind_ = Device::Cpu;
  Clock::time_point started_;
  // A fold's total comes straight to the host: a handle for it would cost as much as a small kernel.
  std::shared_ptr<void> total_;
};

} // namespace asterism::detail
