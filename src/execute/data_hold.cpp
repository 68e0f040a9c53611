#include "src/execute/data_hold.hpp"

#include "src/execute/arrange.hpp"
#include "src/execute/device_hold.hpp"
#include "src/execute/host_hold.hpp"
#include "src/execute/running_batch.hpp"

namespace asterism::detail {
namespace {

DataHold* hold_on(const Storage& storage) {
  return static_cast<DataHold*>(storage.hold.get()); // NOLINT(cppcoreguidelines-pro-type-static-cast-downcast)
}

} // namespace

bool DataHold::enter(Batch& batch, RunningBatch& running) {
  const BatchSchedule& schedule = running.schedule();
  DataHold* const open = batch.containers.empty() ? nullptr : hold_on(*batch.containers.front());
  if (open != nullptr && open->is_of(running.owner()) && open->covers(batch, schedule)) {
    std::unique_lock lock(open->mutex_);
    if (!open->is_closed_) {
      batch.ops.front().signature->note_hold(true);
      open->append(batch, running);
      if (open->join()) return true;
      lock.unlock();
      open->note_waiting_batch();
      return false;
    }
  }
  batch.ops.front().signature->note_hold(false);
  Storage::drop_tiles_of_idle_small_ones();
  std::shared_ptr<DataHold> hold;
  if (schedule.team->kind == Device::Cpu) hold = make_recycled<HostHold>(*schedule.team);
  else hold = make_recycled<DeviceHold>(*schedule.team);
  // With no container, nothing would ever close it.
  hold->is_closed_ = batch.containers.empty();
  hold->owner_ = running.owner();
  hold->add_containers(batch, schedule);
  hold->append(batch, running);
  return hold->request(batch);
}

bool DataHold::covers(const Batch& batch, const BatchSchedule& schedule) const {
  for (std::size_t index = 0; index < batch.containers.size(); ++index) {
    const Storage& storage = *batch.containers[index];
    if (hold_on(storage) != this) return false;
    const Held& own = held_[storage.index_in_hold];
    const BatchSchedule::Access& access = schedule.accesses[index];
    if ((access.written && !own.is_writable) || hull_of(own.bytes, access.bytes) != own.bytes) return false;
  }
  return team_ == schedule.team;
}

void DataHold::add_containers(Batch& batch, const BatchSchedule& schedule) {
  held_.reserve(batch.containers.size());
  accounts_.reserve(batch.containers.size());
  uses_.reserve(batch.containers.size());
  for (std::size_t index = 0; index < batch.containers.size(); ++index) {
    std::shared_ptr<Storage>& storage = batch.containers[index];
    BatchSchedule::Access access = schedule.accesses[index];
    // A rank's halos can then come and go within the hold. With no device or job, holding more costs nothing.
    if (team_->kind == Device::Cpu && storage->is_spread && !storage->may_be_on_a_device &&
        batch.ops.front().id.job == 0) {
      access.bytes = {0, storage->bytes()};
      access.read = true;
    }
    // What this team has just written has no other copy to lose. Containers that swap roles can so share one hold.
    // Other queues must not take that over, or their reads would run one at a time.
    const DataHold* const before = hold_on(*storage);
    const Held* const was = before != nullptr && before->team_ == team_ && before->is_of(owner_)
                                ? &before->held_[storage->index_in_hold]
                                : nullptr;
    const bool is_writable =
        access.written || (was != nullptr && was->is_writable && hull_of(was->bytes, access.bytes) == was->bytes);

    TilingRequest request{{0}};
    for (const std::size_t place : {access.bytes.first, access.bytes.last, storage->bytes()})
      if (place != request.boundaries.back()) request.boundaries.push_back(place);
    request.seams = storage->residency().seams();
    const std::span tiles = covering(arrange_tiles(storage, request, is_writable, team_->kind != Device::Cpu),
                                     access.bytes.first, access.bytes.last);
    held_.push_back({access.bytes, is_writable, uses_.size(), uses_.size() + tiles.size()});
    accounts_.push_back(batch.ops[access.first_call].signature->account);
    for (Tile* tile : tiles) uses_.push_back({tile, !is_writable ? STARPU_R : access.read ? STARPU_RW : STARPU_W});
    storage->hold = shared_from_this();
    storage->index_in_hold = index;
  }
}

void DataHold::append(const Batch& batch, RunningBatch& running) {
  ++turns_;
  for (const std::shared_ptr<Storage>& storage : batch.containers) held_[storage->index_in_hold].last_turn = turns_;
  running.take(batch, shared_from_this());
  if (oldest_ == nullptr) oldest_ = &running;
  else newest_->next_in_hold = &running;
  newest_ = &running;
}

RunningBatch* DataHold::take_oldest() {
  RunningBatch* const oldest = oldest_;
  if (oldest != nullptr) oldest_ = std::exchange(oldest->next_in_hold, nullptr);
  return oldest;
}

void DataHold::charge_transfers(bool charges) const {
  for (std::size_t index = 0; index < held_.size(); ++index)
    for (const TileUse& use : tiles_of(index)) use.tile->account = charges ? accounts_[index] : nullptr;
}

} // namespace asterism::detail
