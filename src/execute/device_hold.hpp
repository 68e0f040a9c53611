// A hold for batches on a device: one StarPU task that names all the tiles. It queues each batch's kernels as soon as
// the batch joins, so the device's stream does not drain between them.
#pragma once

#include "src/execute/device_buffers.hpp"
#include "src/runtime/idle.hpp"

namespace asterism::detail {

class DeviceHold final : public DataHold {
public:
  explicit DeviceHold(const Team& device) : DataHold(device) {}

  void settle() noexcept override { is_closed_ = true; }

private:
  using Clock = std::chrono::steady_clock;

  bool request(const Batch& batch) override;
  bool join() override { return false; }

  void serve(void** buffers) noexcept;
  // Null if there is none. It closes the hold first if `closes`.
  RunningBatch* next_batch(bool closes);
  bool oldest_has_ended(unsigned polls);
  void finish_oldest();
  void end();

  std::shared_ptr<DataHold> self_; // for as long as the task lasts
  std::optional<Awake> awake_;
  std::optional<DeviceBuffers> buffers_;
  double expected_seconds_ = 0;
  RecycledVector<RunningBatch*> launched_;
  Clock::time_point latest_end_;
};

} // namespace asterism::detail
