// Keeps a batch's containers in one team's memory, in StarPU's order, while the batch runs.
//
// A hold stays open until anything else wants one of its containers. Until then, later batches of the same queue that
// need no more than it has join it, and so follow each other without passing through StarPU.
#pragma once

#include "src/memory/handles.hpp"
#include "src/plan/batch_schedule.hpp"

namespace asterism::detail {

class RunningBatch;

class DataHold : public PendingCalls, public std::enable_shared_from_this<DataHold> {
public:
  struct Held {
    ByteRange bytes;
    bool is_writable;
    std::size_t first_tile, last_tile; // among the uses
    std::size_t last_turn = 0;         // that uses it
    bool is_released = false;
  };

  struct MessageUse {
    std::size_t index_in_hold;
    ByteRange bytes;
    bool writes;
  };

  // Adds the batch to the open hold on its containers, or to a new one. Returns true if CPUs can start it at once,
  // which is then left to the caller. Needs the submission mutex.
  [[nodiscard]] static bool enter(Batch& batch, RunningBatch& running);

  [[nodiscard]] const Held& held(std::size_t index) const { return held_[index]; }
  [[nodiscard]] std::span<const TileUse> tiles_of(std::size_t index) const {
    return std::span(uses_).subspan(held_[index].first_tile, held_[index].last_tile - held_[index].first_tile);
  }

protected:
  explicit DataHold(const Team& team) : team_(&team) {}

  // Needs the mutex. Null if there is none.
  RunningBatch* take_oldest();
  // Transfers count for the first call that uses a container.
  void charge_transfers(bool charges) const;

  const Team* team_;
  RecycledVector<Held> held_;
  std::size_t turns_ = 0; // so far. Each batch has one, and so have the messages of a step
  RecycledVector<TileUse> uses_;
  RecycledVector<Account*> accounts_; // for each container
  SpinLock mutex_;
  std::atomic<RunningBatch*> oldest_ = nullptr; // of those that have not been taken
  std::atomic<bool> is_closed_ = false;

private:
  // Asks StarPU for the tiles, for the first batch. Returns as enter() does.
  virtual bool request(const Batch& batch) = 0;
  // The mutex is held, and the batch is the last of the list. Returns as enter() does.
  virtual bool join() = 0;
  // A batch has joined and could not start. The mutex is free.
  virtual void note_waiting_batch() {}

  [[nodiscard]] bool covers(const Batch& batch, const BatchSchedule& schedule) const;
  void add_containers(Batch& batch, const BatchSchedule& schedule);
  void append(const Batch& batch, RunningBatch& running);

  [[nodiscard]] bool is_of(const void* owner) const { return owner != nullptr && owner == owner_; }

  const void* owner_ = nullptr; // that of its batches
  RunningBatch* newest_ = nullptr;
};

} // namespace asterism::detail
