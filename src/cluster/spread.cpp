#include "src/cluster/spread.hpp"

#include "src/cluster/balance.hpp"
#include "src/running.hpp"
#include "src/runtime/world.hpp"

#include <asterism/detail/ranks.hpp>

namespace asterism::detail {

Spread& Spread::of(const std::shared_ptr<Storage>& storage) {
  if (storage->is_spread) return *storage->spread;
  {
    // A call that is still queued may need all of it on a device, which shows only once that has started.
    const std::lock_guard lock(submission_mutex());
    storage->settle();
  }
  auto& directory = spread_directory();
  const std::scoped_lock lock(directory.mutex, submission_mutex());
  // Its transfers may be under way, and must not come to span pinned and pageable memory.
  if (storage->may_be_on_a_device) storage->tiling().make_room({0, storage->bytes()});
  storage->spread = std::make_shared<Spread>(++directory.last_number, storage->bytes());
  storage->is_spread = true;
  directory.by_number.emplace(directory.last_number, storage);
  return *storage->spread;
}

std::shared_ptr<Storage> Spread::find(std::uint64_t number) {
  auto& directory = spread_directory();
  const std::lock_guard lock(directory.mutex);
  const auto found = directory.by_number.find(number);
  return found != directory.by_number.end() ? found->second.lock() : nullptr;
}

std::vector<std::shared_ptr<Storage>> Spread::all_wrapped() {
  auto& directory = spread_directory();
  std::vector<std::shared_ptr<Storage>> all;
  std::unique_lock lock(directory.mutex);
  all.reserve(directory.by_number.size());
  for (const auto& [number, storage] : directory.by_number) all.push_back(storage.lock());
  lock.unlock();
  std::erase_if(all, [](const auto& storage) { return !storage || !storage->host().is_the_users(); });
  return all;
}

Spread::~Spread() {
  if (balance) balance->remove_member(held_partition_, bytes_);
  auto& directory = spread_directory();
  const std::lock_guard lock(directory.mutex);
  directory.by_number.erase(number);
}

Holdings& Spread::holdings() { return holdings_ ? *holdings_ : holdings_.emplace(bytes_, world().rank, world().ranks); }

void Spread::follow(const std::shared_ptr<Balance>& common, bool uses_all_rows) {
  const std::shared_ptr<const Partition>& partition = common->partition();
  if (!balance) latest_partition_ = held_partition_ = world().home;
  if (balance != common || (uses_all_rows && held_partition_ != partition)) {
    if (balance) balance->remove_member(held_partition_, bytes_);
    balance = common;
    if (uses_all_rows) held_partition_ = partition;
    balance->add_member(held_partition_, bytes_);
  }
  if (latest_partition_ == partition) return;
  latest_partition_ = partition;
  const Turn turn = take_turn();
  caches_remote_bytes = true;
}

ByteRange rows_in(const Partition& partition, const Storage& storage, std::size_t rank) {
  const auto [first, last] = partition.bytes_of(rank, storage.rows(), storage.bytes());
  return {first, last};
}

ByteRange home_of(const Storage& storage, std::size_t rank) { return rows_in(home_partition(), storage, rank); }

bool is_borrowed_from_ranks(const std::shared_ptr<Storage>& storage) {
  return storage && storage->is_spread && !is_collective() && !world().has_parted;
}

std::uint64_t Spread::latest_number() {
  auto& directory = spread_directory();
  const std::lock_guard lock(directory.mutex);
  return directory.last_number;
}

Turn take_turn() { return Turn(spread_directory().turn); }

} // namespace asterism::detail
