// The elements of one container: its host block, its tiles and the views that are open on it.
#pragma once

#include "schedulers/residency.hpp"
#include "src/memory/tiling.hpp"
#include "src/memory/wrapped_ranges.hpp"
#include "src/runtime/job.hpp"

#include <asterism/detail/storage.hpp>

#include <functional>
#include <list>
#include <optional>
#include <set>
#include <span>
#include <unordered_set>

namespace asterism::detail {

class Spread;
class Storage;

// See take_turn(). It is empty for a container that is not spread over ranks.
using Turn = std::unique_lock<std::mutex>;

// Messages that go out of some containers' host memory, or come into it.
struct HostMessages {
  struct Use {
    const Storage* storage;
    ByteRange bytes;
    bool writes;
  };

  std::vector<Use> uses;
  // Starts them, and keeps its argument until all have ended.
  std::function<void(const std::shared_ptr<void>&)> post;
};

// Calls on a container that StarPU's order does not show in full: those in a queue, or those that may yet join a batch
// that holds it.
class PendingCalls {
public:
  PendingCalls() = default;
  PendingCalls(const PendingCalls&) = delete;
  PendingCalls& operator=(const PendingCalls&) = delete;
  virtual ~PendingCalls() = default;

  // Whatever StarPU is then asked to do with the container comes after them.
  virtual void settle() noexcept = 0;
  // Puts the messages after the calls so far and before later ones, if that needs no word to StarPU.
  [[nodiscard]] virtual bool try_to_insert(HostMessages& /*messages*/) { return false; }
};

class Storage {
public:
  // Throws an Error if the host has no memory.
  static std::shared_ptr<Storage> make(std::size_t elements, std::size_t element_bytes, std::size_t rows,
                                       Mapping mapping, Clearing clearing = Clearing::Zeros);
  Storage(std::size_t elements, std::size_t element_bytes, std::size_t rows, Mapping mapping, Clearing clearing);
  // Over the user's memory.
  Storage(std::size_t elements, std::size_t element_bytes, std::size_t rows, const void* data, HostAccess access);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] std::size_t elements() const { return host_->size() / element_bytes_; }
  [[nodiscard]] std::size_t element_bytes() const { return element_bytes_; }
  [[nodiscard]] std::size_t bytes() const { return host_->size(); }
  // The extent of the first axis.
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::byte* host_data() const { return host_->data(); }
  [[nodiscard]] HostBlock& host() const { return *host_; }
  [[nodiscard]] const std::shared_ptr<HostBlock>& shared_host() const { return host_; }
  // A new container of the same shape.
  [[nodiscard]] std::shared_ptr<Storage> make_alike(Mapping mapping) const;

  // It is set before the flag is, and never again.
  std::shared_ptr<Spread> spread;
  std::atomic<bool> is_spread = false;

  struct View {
    ViewOwner owner;
    HostAccess access;
    std::span<const Tile* const> held; // the open view owns the list
    bool is_partial = false;
    bool has_arrived = false;
    bool holds_back_a_call = false; // of another thread
    bool holds_back_a_view = false;
    std::shared_ptr<const View*> self{}; // once a list of Blockers has it
  };

  // The open views that some calls must wait for, if only through other calls.
  using Blockers = std::set<std::weak_ptr<const View*>, std::owner_less<>>;

  // These need the submission mutex.
  // Call it before any use of the tiles.
  void settle();
  void end_hold();
  PendingCalls* queue = nullptr;
  long queued_uses = 0;
  std::shared_ptr<PendingCalls> hold;
  std::size_t index_in_hold = 0;
  std::size_t index_in_batch = 0;
  CallNumber latest_async_call = 0; // that its calls depend on
  std::weak_ptr<Storage> scratch;   // see Scratch
  [[nodiscard]] Tiling& tiling() { return tiling_; }
  [[nodiscard]] std::list<View>& views() { return views_; }
  // Whether an access of this thread would wait for one of its own views, or one of the code that called its farm.
  [[nodiscard]] bool blocks_this_thread(HostAccess access) const;
  // The same for the views of any thread.
  [[nodiscard]] bool has_a_view_against(HostAccess access) const;
  // Adds those that such an access would wait for.
  void add_blockers(HostAccess access, Blockers& blockers);
  void note_blocked_call(HostAccess access, const Blockers& blockers);
  // Marks the views that such an access must wait for.
  void queue_behind_views(HostAccess access, bool View::* mark);
  bool may_be_on_a_device = false;
  [[nodiscard]] Residency& residency() { return residency_; }
  // After a call whose tasks could go anywhere, the residency is read from the tiles as soon as that has ended.
  void note_call(const std::shared_ptr<Countdown>& ended, bool scatters);
  void refresh_residency();
  [[nodiscard]] const std::shared_ptr<Countdown>& latest_call() const { return latest_call_; }
  // Takes all its tiles on the host if that needs no wait and no transfer. The caller then releases each.
  [[nodiscard]] bool try_to_hold(HostAccess access);

  // A tile's handle takes some 7 kB, so only the small containers that were given tiles last keep them. Call the first
  // before it gets tiles, and the second only where no pointers to tiles are at hand. Both need the submission mutex.
  void note_tiling();
  static void drop_tiles_of_idle_small_ones();

  // The batches and messages that hold tiles on the host, or wait to. They may outlast it. Needs the submission mutex.
  [[nodiscard]] const std::shared_ptr<std::atomic<int>>& host_holders();

  // The last call whose failure a read of this container has thrown.
  std::atomic<CallNumber> acknowledged = 0;
  // The kinds of worker that may have written it last, where a copy of it is best made.
  std::atomic<KindMask> written_by = STARPU_CPU;

  // Needs the submission mutex.
  static Blockers blockers_of_all_calls();
  // Through a view of all of it.
  static bool this_thread_writes_a_spread_one();
  // A view that outlives its job belongs to the caller of the farm.
  static void hand_over_views(const Job& ended);

  // For the end of the runtime, which some containers and views outlive.
  static void close_all_views();
  static void leave_runtime();

private:
  struct PendingBlockers {
    Blockers of_reads, of_writes;
  };

  Storage(std::size_t element_bytes, std::size_t rows, std::shared_ptr<HostBlock> host);
  void hand_back_memory();
  [[nodiscard]] bool is_idle() const;
  void start_moving_to_host();
  [[nodiscard]] bool try_to_drop_tiles();

  std::size_t element_bytes_;
  std::size_t rows_;
  std::shared_ptr<HostBlock> host_;
  Tiling tiling_;
  std::list<View> views_;
  std::unique_ptr<PendingBlockers> blockers_; // few containers ever have any
  Residency residency_;
  std::shared_ptr<Countdown> latest_call_;
  std::shared_ptr<std::atomic<int>> host_holders_;
  std::optional<std::list<Storage*>::iterator> place_among_small_;
  bool is_scattered_ = false;
};

struct StorageRegistry {
  std::mutex mutex;
  std::unordered_set<Storage*> storages;
  WrappedRanges wrapped;
  std::list<Storage*> small_with_tiles; // oldest first
  std::atomic<bool> has_too_many_with_tiles = false;
};

StorageRegistry& storage_registry();

// For those that this thread makes for its calls, which all ranks may be making together.
Mapping mapping_of_new_containers();

inline constinit std::atomic<std::size_t> open_views = 0;
// Those that a call of another thread is waiting for.
inline constinit std::atomic<std::size_t> views_holding_back_calls = 0;

} // namespace asterism::detail
