#include "src/memory/storage.hpp"

#include "schedulers/cores.hpp"
#include "src/memory/headroom.hpp"
#include "src/running.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/job.hpp"
#include "src/runtime/world.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

#include <algorithm>
#include <utility>

namespace asterism::detail {
namespace {

constexpr std::size_t largest_small_container = std::size_t{64} << 10;
constexpr std::size_t most_small_containers_with_tiles = 2048;
// Those that are busy or on a device keep their tiles, and must not be looked at again and again.
constexpr std::size_t most_refusals_to_drop_tiles = 2;
// Past so many, those on a device are brought to the host, and give up their tiles when their turn comes again.
constexpr std::size_t most_small_containers_on_devices = 4 * most_small_containers_with_tiles;

bool conflict(HostAccess a, HostAccess b) { return a == HostAccess::Write || b == HostAccess::Write; }

bool is_at_rest_on_host(const Tile& tile) {
  if (starpu_data_acquire_on_node_try(tile.handle, STARPU_ACQUIRE_NO_NODE, STARPU_R) != 0) return false;
  const bool is_valid = tile.is_valid_on(host_node);
  starpu_data_release_on_node(tile.handle, STARPU_ACQUIRE_NO_NODE);
  return is_valid;
}

ByteRange addresses_of(const HostBlock& block) {
  const auto first = reinterpret_cast<std::uintptr_t>(block.data());
  return {first, first + block.size()};
}

void add_blocker(Storage::View& view, Storage::Blockers& blockers) {
  if (!view.self) view.self = std::make_shared<const Storage::View*>(&view);
  blockers.insert(view.self);
}

} // namespace

Mapping mapping_of_new_containers() { return is_collective() ? Mapping::AsNeeded : Mapping::Whole; }

Storage::Storage(std::size_t elements, std::size_t element_bytes, std::size_t rows, Mapping mapping, Clearing clearing)
    : Storage(element_bytes, rows, std::make_shared<HostBlock>(elements * element_bytes, clearing, mapping)) {}

Storage::Storage(std::size_t elements, std::size_t element_bytes, std::size_t rows, const void* data, HostAccess access)
    : Storage(element_bytes, rows,
              std::make_shared<HostBlock>(elements * element_bytes, data, access == HostAccess::Read)) {}

Storage::Storage(std::size_t element_bytes, std::size_t rows, std::shared_ptr<HostBlock> host)
    : element_bytes_(element_bytes), rows_(rows), host_(std::move(host)), tiling_(host_), residency_(host_->size()) {
  auto& registry = storage_registry();
  const std::lock_guard lock(registry.mutex);
  if (host_->is_the_users() && !registry.wrapped.add(addresses_of(*host_), host_->is_read_only()))
    throw Error("wrap: another container wraps some of that memory; take a slice() of it instead");
  registry.storages.insert(this);
}

Storage::~Storage() {
  auto& registry = storage_registry();
  std::unique_lock lock(registry.mutex);
  registry.storages.erase(this);
  if (host_->is_the_users()) registry.wrapped.remove(addresses_of(*host_), host_->is_read_only());
  if (place_among_small_) registry.small_with_tiles.erase(*place_among_small_);
  lock.unlock();
  end_hold();
  if (host_->is_the_users()) hand_back_memory();
  else host_->abandon(!may_be_on_a_device && !tiling_.tiles().empty());
}

std::shared_ptr<Storage> Storage::make_alike(Mapping mapping) const {
  return make(elements(), element_bytes_, rows_, mapping);
}

std::shared_ptr<Storage> Storage::make(std::size_t elements, std::size_t element_bytes, std::size_t rows,
                                       Mapping mapping, Clearing clearing) {
  try {
    auto storage = std::make_shared<Storage>(elements, element_bytes, rows, mapping, clearing);
    if (storage->host().is_partial()) {
      const auto [first, last] = home_partition().bytes_of(world().rank, rows, storage->bytes());
      if (!storage->host().try_to_map({first, last})) throw std::bad_alloc();
    }
    check_headroom_after(storage->bytes());
    return storage;
  } catch (const std::bad_alloc&) {
    throw Error("the host has no memory for a container of " + std::to_string(elements * element_bytes) + " bytes");
  }
}

const std::shared_ptr<std::atomic<int>>& Storage::host_holders() {
  if (!host_holders_) host_holders_ = std::make_shared<std::atomic<int>>(0);
  return host_holders_;
}

void Storage::settle() {
  if (queue != nullptr) queue->settle();
  end_hold();
}

void Storage::end_hold() {
  if (hold) std::exchange(hold, nullptr)->settle();
}

// A worker must not wait.
void Storage::hand_back_memory() {
  if (tiling_.tiles().empty() || !workers_are_running()) return;
  if (on_worker_thread()) return tiling_.leave_devices();
  const Awake awake;
  const cores::Lent lent;
  tiling_.dissolve();
}

bool Storage::blocks_this_thread(HostAccess access) const {
  return std::ranges::any_of(views_, [&](const View& view) {
    // A read that comes after a waiting write must wait for it, and so for the view.
    return waits_for(here(), view.owner) &&
           (conflict(access, view.access) || view.is_partial || view.holds_back_a_call || view.holds_back_a_view);
  });
}

bool Storage::has_a_view_against(HostAccess access) const {
  return std::ranges::any_of(views_, [&](const View& view) { return conflict(access, view.access); });
}

void Storage::add_blockers(HostAccess access, Blockers& blockers) {
  for (View& view : views_)
    if (conflict(access, view.access)) add_blocker(view, blockers);
  if (!blockers_) return;
  auto& [of_reads, of_writes] = *blockers_;
  for (Blockers* earlier : {&of_reads, &of_writes})
    std::erase_if(*earlier, [](const std::weak_ptr<const View*>& view) { return view.expired(); });
  blockers.insert(of_writes.begin(), of_writes.end());
  if (access == HostAccess::Write) blockers.insert(of_reads.begin(), of_reads.end());
}

void Storage::note_blocked_call(HostAccess access, const Blockers& blockers) {
  if (!blockers_) blockers_ = std::make_unique<PendingBlockers>();
  (access == HostAccess::Write ? blockers_->of_writes : blockers_->of_reads).insert(blockers.begin(), blockers.end());
}

void Storage::queue_behind_views(HostAccess access, bool View::* mark) {
  for (View& view : views_)
    if (conflict(access, view.access) && !std::exchange(view.*mark, true) && mark == &View::holds_back_a_call)
      ++views_holding_back_calls;
}

void Storage::note_call(const std::shared_ptr<Countdown>& ended, bool scatters) {
  is_scattered_ |= scatters;
  latest_call_ = ended;
}

void Storage::refresh_residency() {
  if (!is_scattered_ || !latest_call_->is_done()) return;
  is_scattered_ = false;
  for (const Tile* tile : tiling_.tiles()) {
    NodeMask holders = tile->host_is_current ? mask_of_node(host_node) : 0;
    for (unsigned node = 0; node < starpu_memory_nodes_get_count(); ++node)
      if (tile->is_valid_on(node)) holders |= mask_of_node(node);
    residency_.keep_on(holders, tile->first_byte, tile->last_byte);
  }
}

// StarPU's attempt sees pending tasks, but would wait for another holder or for a transfer.
bool Storage::try_to_hold(HostAccess access) {
  if ((host_holders_ && *host_holders_ > 0) || has_a_view_against(access)) return false;
  const std::span tiles = tiling_.tiles();
  const auto refused = std::ranges::find_if(tiles, [&](const Tile* tile) {
    return (may_be_on_a_device && !is_at_rest_on_host(*tile)) ||
           starpu_data_acquire_try(tile->handle, access == HostAccess::Write ? STARPU_RW : STARPU_R) != 0;
  });
  if (refused == tiles.end()) return true;
  std::ranges::for_each(tiles.begin(), refused, &Tile::release);
  return false;
}

void Storage::note_tiling() {
  if (!tiling_.tiles().empty() || bytes() > largest_small_container || place_among_small_) return;
  auto& registry = storage_registry();
  const std::lock_guard lock(registry.mutex);
  place_among_small_ = registry.small_with_tiles.insert(registry.small_with_tiles.end(), this);
  registry.has_too_many_with_tiles = registry.small_with_tiles.size() > most_small_containers_with_tiles;
}

void Storage::drop_tiles_of_idle_small_ones() {
  auto& registry = storage_registry();
  if (!registry.has_too_many_with_tiles) return;
  const std::lock_guard lock(registry.mutex);
  std::list<Storage*>& all = registry.small_with_tiles;
  const std::size_t too_many = all.size() - std::min(all.size(), most_small_containers_on_devices);
  for (std::size_t refusals = 0;
       all.size() > most_small_containers_with_tiles && refusals < most_refusals_to_drop_tiles + too_many;) {
    if (all.front()->try_to_drop_tiles()) {
      all.front()->place_among_small_.reset();
      all.pop_front();
    } else {
      if (too_many > 0) all.front()->start_moving_to_host();
      all.splice(all.end(), all, all.begin());
      ++refusals;
    }
  }
  registry.has_too_many_with_tiles = false;
}

bool Storage::is_idle() const {
  return queue == nullptr && !is_spread && views_.empty() && (!latest_call_ || latest_call_->is_done());
}

// An acquisition, unlike a prefetch, keeps its place among the calls.
void Storage::start_moving_to_host() {
  if (!is_idle() || !may_be_on_a_device) return;
  for (Tile* tile : tiling_.tiles())
    starpu_data_acquire_cb(tile->handle, STARPU_R, [](void* held) { static_cast<Tile*>(held)->release(); }, tile);
}

bool Storage::try_to_drop_tiles() {
  if (!is_idle()) return false;
  end_hold();
  if (!try_to_hold(HostAccess::Write)) return false;
  bool has_a_mark = false;
  for (const Tile* tile : tiling_.tiles()) {
    has_a_mark |= tile->mark.counts_after(acknowledged);
    tile->release();
  }
  residency_.keep_on(mask_of_node(host_node), 0, bytes());
  if (has_a_mark) return false;
  tiling_.drop();
  may_be_on_a_device = is_scattered_ = false;
  latest_call_ = nullptr;
  host_holders_ = nullptr;
  return true;
}

Storage::Blockers Storage::blockers_of_all_calls() {
  auto& registry = storage_registry();
  const std::lock_guard lock(registry.mutex);
  Blockers blockers;
  for (Storage* storage : registry.storages)
    for (View& view : storage->views_)
      if (view.holds_back_a_call) add_blocker(view, blockers);
  return blockers;
}

bool Storage::this_thread_writes_a_spread_one() {
  if (open_views == 0) return false;
  auto& registry = storage_registry();
  const std::scoped_lock lock(submission_mutex(), registry.mutex);
  return std::ranges::any_of(registry.storages, [](const Storage* storage) {
    return storage->is_spread && std::ranges::any_of(storage->views_, [](const View& view) {
             return view.access == HostAccess::Write && !view.is_partial && waits_for(here(), view.owner);
           });
  });
}

void Storage::hand_over_views(const Job& ended) {
  if (!ended.has_opened_a_view || open_views == 0) return;
  auto& registry = storage_registry();
  const std::scoped_lock lock(submission_mutex(), registry.mutex);
  for (Storage* storage : registry.storages)
    for (View& view : storage->views_)
      if (view.owner.caller == ended.id) view.owner = {ended.origin.caller, 0};
}

void Storage::close_all_views() {
  auto& registry = storage_registry();
  const std::scoped_lock lock(submission_mutex(), registry.mutex);
  for (Storage* storage : registry.storages)
    for (View& view : storage->views_)
      if (view.has_arrived) std::ranges::for_each(std::exchange(view.held, {}), &Tile::release);
}

void Storage::leave_runtime() {
  auto& registry = storage_registry();
  {
    const std::scoped_lock lock(submission_mutex(), registry.mutex);
    for (Storage* storage : registry.storages) {
      storage->end_hold();
      storage->tiling_.dissolve();
      storage->host_->unpin();
    }
  }
  Tile::wait_until_all_are_gone();
}

} // namespace asterism::detail
