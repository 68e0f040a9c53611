// A hold for batches on CPUs. It acquires the tiles on the host, as a view does, and starts its batches one by one.
#pragma once

#include "src/execute/data_hold.hpp"
#include "src/runtime/idle.hpp"

namespace asterism::detail {

class HostHold final : public DataHold {
public:
  explicit HostHold(const Team& cpus) : DataHold(cpus) {}

  void settle() noexcept override;
  // The batch that was running has ended. Starts the next, if there is one.
  void go_on();

private:
  bool request(const Batch& batch) override;
  bool join() override;
  bool take_at_once(const Batch& batch);
  // Returns true for the last.
  bool count_arrival();
  void release();

  RecycledVector<std::shared_ptr<std::atomic<int>>> holders_; // of each container
  std::atomic<std::size_t> awaited_ = 0;
  std::optional<Awake> awake_; // while a worker may have to bring the tiles
  bool is_busy_ = true;        // waiting for them, or running a batch
};

} // namespace asterism::detail
