#include "src/execute/host_hold.hpp"

#include "src/execute/batch_workers.hpp"
#include "src/execute/running_batch.hpp"

namespace asterism::detail {
namespace {

// No tile that is to be written is then acquired before the earlier tasks on all of them have ended.
void submit_gate(std::span<const TileUse> uses) {
  starpu_task* const task = starpu_task_create();
  task->cl = gate_codelet();
  attach(*task, uses);
  submit_task(task);
}

} // namespace

// StarPU evicts no copy of a tile that is held for writing, and a device's task may need that room. So such a tile is
// held neither between batches, nor while the hold waits for another.
bool HostHold::request(const Batch& batch) {
  bool prevents_eviction = false;
  for (std::size_t index = 0; index < batch.containers.size(); ++index)
    prevents_eviction |= held(index).is_writable && batch.containers[index]->may_be_on_a_device;
  if (prevents_eviction) is_closed_ = true;
  const bool is_held = take_at_once(batch);
  holders_.reserve(batch.containers.size());
  for (const std::shared_ptr<Storage>& storage : batch.containers) ++*holders_.emplace_back(storage->host_holders());
  if (is_held) return next_batch() != nullptr;

  const auto needs_workers = [](const std::shared_ptr<Storage>& storage) { return storage->may_be_on_a_device; };
  if (std::ranges::any_of(batch.containers, needs_workers)) awake_.emplace();
  // Tiles that have just been cut anew take over in a task.
  else idling().resume();
  if (prevents_eviction && uses_.size() > 1) submit_gate(uses_);
  charge_transfers(true);
  awaited_ = uses_.size() + 1;
  for (const TileUse& use : uses_)
    starpu_data_acquire_cb(
        use.tile->handle, use.mode,
        [](void* self) {
          // Its first batch keeps it alive.
          if (auto& hold = *static_cast<HostHold*>(self); hold.count_arrival()) hold.go_on();
        },
        this);
  return count_arrival() && next_batch() != nullptr;
}

bool HostHold::take_at_once(const Batch& batch) {
  std::size_t taken = 0;
  for (; taken < batch.containers.size(); ++taken) {
    Storage& storage = *batch.containers[taken];
    if (tiles_of(taken).size() != storage.tiling().tiles().size() ||
        !storage.try_to_hold(held(taken).is_writable ? HostAccess::Write : HostAccess::Read))
      break;
  }
  if (taken == batch.containers.size()) return true;
  for (const TileUse& use : std::span(uses_).first(held(taken).first_tile)) use.tile->release();
  return false;
}

bool HostHold::count_arrival() {
  if (--awaited_ > 0) return false;
  charge_transfers(false);
  awake_.reset();
  return true;
}

bool HostHold::join() { return !std::exchange(is_busy_, true) && next_batch() != nullptr; }

RunningBatch* HostHold::next_batch() {
  RunningBatch* const next = take_oldest();
  if (next != nullptr) ++started_turns_;
  return next;
}

bool HostHold::try_to_insert(HostMessages& messages) {
  RecycledVector<MessageUse> uses;
  for (const auto& [storage, bytes, writes] : messages.uses) {
    if (storage->hold.get() != this) return false;
    const Held& own = held(storage->index_in_hold);
    if ((writes && !own.is_writable) || hull_of(own.bytes, bytes) != own.bytes) return false;
    uses.push_back({storage->index_in_hold, bytes, writes});
  }
  std::unique_lock lock(mutex_);
  if (is_closed_) return false;
  ++turns_;
  for (const MessageUse& use : uses) held_[use.index_in_hold].last_turn = turns_;
  messages_.push_back({turns_, std::move(uses), std::move(messages.post)});
  const bool was_busy = std::exchange(is_busy_, true);
  lock.unlock();
  if (!was_busy) go_on();
  return true;
}

bool HostHold::messages_are_next() const { return !messages_.empty() && messages_.front().turn == started_turns_ + 1; }

// Another rank may post its side only after this one has used the other containers, if the program has MPI calls of
// its own. So those do not wait for the messages.
void HostHold::start_messages(std::unique_lock<SpinLock>& lock) {
  Messages messages = std::move(messages_.front());
  messages_.pop_front();
  ++started_turns_;
  const std::shared_ptr<void> kept(this, [self = shared_from_this()](HostHold* hold) {
    hold->end_messages();
    batch_workers().stop_expecting_an_offer();
  });
  running_messages_ = {messages.turn, std::move(messages.uses), kept};
  const bool is_closed = is_closed_;
  lock.unlock();
  batch_workers().expect_an_offer();
  if (is_closed) release(messages.turn);
  start_batch_beside_messages();
  messages.post(kept);
}

// Some lane always waits for the messages, so the batch ends after them.
void HostHold::start_batch_beside_messages() {
  std::shared_ptr<void> kept;
  std::unique_lock lock(mutex_);
  if (!running_messages_ || running_messages_->batch != nullptr || oldest_ == nullptr || messages_are_next()) return;
  RunningMessages& running = *running_messages_;
  kept = running.kept.lock();
  if (!kept) return;
  std::optional<RecycledVector<std::size_t>> held_back = oldest_.load()->lanes_to_hold_back(running.uses);
  if (!held_back) return;
  running.held_back_lanes = std::move(*held_back);
  running.batch = next_batch();
  lock.unlock();
  running.batch->start_on_cpus(false, running.held_back_lanes);
}

void HostHold::end_messages() {
  std::unique_lock lock(mutex_);
  const RunningMessages ended = std::exchange(running_messages_, std::nullopt).value();
  lock.unlock();
  if (ended.batch == nullptr) return go_on();
  const std::size_t lanes = ended.batch->schedule().lanes->lanes;
  ended.batch->lanes().let_go(ended.held_back_lanes);
  batch_workers().offer_again(lanes);
}

void HostHold::go_on() {
  std::unique_lock lock(mutex_);
  if (messages_are_next()) return start_messages(lock);
  const bool is_closed = is_closed_;
  RunningBatch* const next = next_batch();
  is_busy_ = next != nullptr;
  lock.unlock();
  if (next != nullptr) next->start_on_cpus(false);
  else if (is_closed) release();
}

void HostHold::settle() noexcept {
  std::unique_lock lock(mutex_);
  if (is_closed_.exchange(true) || (is_busy_ && !running_messages_)) return;
  const std::size_t turn = running_messages_ ? running_messages_->turn : SIZE_MAX;
  lock.unlock();
  release(turn);
}

void HostHold::release(std::size_t turn) {
  for (std::size_t index = 0; index < held_.size(); ++index) {
    if (held_[index].last_turn >= turn || std::atomic_ref(held_[index].is_released).exchange(true)) continue;
    for (const TileUse& use : tiles_of(index)) use.tile->release();
    --*holders_[index];
  }
}

} // namespace asterism::detail
