// A hold for batches on CPUs. It acquires the tiles on the host, as a view does, and starts its batches one by one.
// A rank's messages can take their turn among those, so that a loop keeps one hold and its workers. The batch after
// them starts beside them, with the lanes that they do not concern.
#pragma once

#include "src/execute/data_hold.hpp"
#include "src/runtime/idle.hpp"

namespace asterism::detail {

class HostHold final : public DataHold {
public:
  explicit HostHold(const Team& cpus) : DataHold(cpus) {}

  void settle() noexcept override;
  [[nodiscard]] bool try_to_insert(HostMessages& messages) override;
  // All that was running has ended. Starts the next batch or messages, if there are any.
  void go_on();

private:
  struct Messages {
    std::size_t turn;
    RecycledVector<MessageUse> uses;
    decltype(HostMessages::post) post;
  };

  struct RunningMessages {
    std::size_t turn;
    RecycledVector<MessageUse> uses;
    std::weak_ptr<void> kept;      // they do not end while anything owns this
    RunningBatch* batch = nullptr; // that has started beside them
    RecycledVector<std::size_t> held_back_lanes{};
  };

  // It gives the lock up.
  void start_messages(std::unique_lock<SpinLock>& lock);
  void start_batch_beside_messages();
  void end_messages();
  [[nodiscard]] bool messages_are_next() const;
  void note_waiting_batch() override { start_batch_beside_messages(); }
  bool request(const Batch& batch) override;
  bool join() override;
  bool take_at_once(const Batch& batch);
  // Returns true for the last.
  bool count_arrival();
  // Needs the mutex, unless no other thread knows the hold. Null if there is none.
  RunningBatch* next_batch();
  // The containers that have no use in that turn or a later one. The hold must be closed.
  void release(std::size_t turn = SIZE_MAX);

  RecycledVector<std::shared_ptr<std::atomic<int>>> holders_; // of each container
  std::atomic<std::size_t> awaited_ = 0;
  std::optional<Awake> awake_;   // while a worker may have to bring the tiles
  bool is_busy_ = true;          // waiting for them, or for a batch or messages to end
  std::list<Messages> messages_; // that have not been posted
  std::size_t started_turns_ = 0;
  std::optional<RunningMessages> running_messages_;
};

} // namespace asterism::detail
