#include "src/memory/host_view.hpp"

#include "src/memory/view_wait.hpp"
#include "src/running.hpp"
#include "src/runtime/idle.hpp"
#include "src/runtime/job.hpp"

#include <asterism/error.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace asterism::detail {
namespace {

// StarPU evicts nothing that is held for writing, and a call that needed the room would spin for ever.
constinit std::atomic<std::size_t> bytes_held_on_devices = 0;

bool would_crowd_a_device(std::size_t bytes, const Machine& machine) {
  return std::ranges::any_of(machine.workers.values, [&](const Workers& workers) {
    return bytes_held_on_devices + bytes > workers.usable_bytes / 8;
  });
}

// Gives the views of other threads that a new one must wait for. Needs the submission mutex.
Storage::Blockers throw_if_blocked(Storage& storage, HostAccess access) {
  if (access == HostAccess::Write && storage.host().is_read_only())
    throw Error("the container wraps const memory, so it has no write() view");
  if (storage.blocks_this_thread(access))
    throw Error("a new view of the container would wait for one that this thread has open; close that first");
  Storage::Blockers blockers;
  storage.add_blockers(access, blockers);
  if (ViewWait::would_never_end(blockers)) throw Error(std::string("a new view of the container ") + waits_in_a_circle);
  return blockers;
}

class OpenView {
public:
  OpenView(std::shared_ptr<Storage> storage, HostAccess access, ViewTerms terms)
      : storage_(std::move(storage)), kept_(terms.kept) {
    const Machine& machine = running_machine();
    Waiting waiting;
    if (const std::shared_ptr<Countdown> arrivals = request(access, std::move(terms), machine, waiting)) {
      arrivals->wait();
      const std::lock_guard lock(submission_mutex());
      entry_->has_arrived = true;
    }
  }
  OpenView(const OpenView&) = delete;
  OpenView& operator=(const OpenView&) = delete;

  ~OpenView() {
    std::unique_lock lock(submission_mutex());
    const std::span held = entry_->held;
    if (entry_->holds_back_a_call) --views_holding_back_calls;
    storage_->views().erase(entry_);
    lock.unlock();
    if (kept_ && !held.empty()) {
      storage_->host().discard({0, kept_->first}, opened_);
      storage_->host().discard({kept_->last, storage_->bytes()}, opened_);
    }
    std::ranges::for_each(held, &Tile::release);
    bytes_held_on_devices -= held_on_devices_;
    --open_views;
  }

  // Each container throws a failure once. Its elements are then unspecified, but it can be used again.
  void throw_if_marked() const {
    FailureMark latest;
    for (const Tile* tile : tiles_)
      if (tile->mark.counts_after(std::max(storage_->acknowledged.load(), latest.call))) latest = tile->mark;
    if (!latest.failure) return;
    storage_->acknowledged = latest.call;
    rethrow(latest.failure);
  }

private:
  struct Waiting {
    std::optional<Awake> awake;
    std::optional<ViewWait> for_views;
  };

  // Returns null if the tiles are here already. The workers are then left asleep.
  std::shared_ptr<Countdown> request(HostAccess access, ViewTerms terms, const Machine& machine, Waiting& waiting) {
    const Turn turn = std::move(terms.turn);
    const std::lock_guard lock(submission_mutex());
    if (Storage::Blockers views = throw_if_blocked(*storage_, access); !views.empty())
      waiting.for_views.emplace(std::move(views));
    storage_->settle();
    storage_->queue_behind_views(access, &Storage::View::holds_back_a_view);
    Storage::drop_tiles_of_idle_small_ones();
    storage_->note_tiling();
    Tiling& tiling = storage_->tiling();
    if (tiling.tiles().empty()) tiling.arrange({{0, storage_->bytes()}});
    if (access == HostAccess::Write) {
      storage_->written_by = STARPU_CPU;
      if (storage_->may_be_on_a_device && would_crowd_a_device(storage_->bytes(), machine)) {
        tiling.leave_devices();
        storage_->may_be_on_a_device = false;
      }
      bytes_held_on_devices += held_on_devices_ = storage_->may_be_on_a_device ? storage_->bytes() : 0;
    }
    note_use(access);
    const bool is_held = storage_->try_to_hold(access);
    tiles_.assign(tiling.tiles().begin(), tiling.tiles().end());
    entry_ =
        storage_->views().insert(storage_->views().end(), {own_a_view(), access, tiles_, terms.is_partial, is_held});
    ++open_views;
    if (is_held) return nullptr;
    waiting.awake.emplace();
    auto arrivals = std::make_shared<Countdown>(tiles_.size());
    for (const Tile* tile : tiles_)
      starpu_data_acquire_cb(tile->handle, access == HostAccess::Write ? STARPU_RW : STARPU_R,
                             Countdown::count_down_and_drop, new std::shared_ptr(arrivals));
    return arrivals;
  }

  void note_use(HostAccess access) {
    Residency& residency = storage_->residency();
    residency.note_host_use(access == HostAccess::Write);
    if (access == HostAccess::Write) residency.keep_on(mask_of_node(host_node), 0, storage_->bytes());
    else residency.copy_to(host_node, 0, storage_->bytes());
  }

  std::shared_ptr<Storage> storage_;
  std::optional<ByteRange> kept_;
  PartialMapping::Moment opened_ = PartialMapping::now();
  std::vector<const Tile*> tiles_;
  std::size_t held_on_devices_ = 0;
  std::list<Storage::View>::iterator entry_;
};

} // namespace

void check_view(Storage& storage, HostAccess access) {
  running_machine();
  const std::lock_guard lock(submission_mutex());
  throw_if_blocked(storage, access);
}

std::shared_ptr<void> open_view(const std::shared_ptr<Storage>& storage, HostAccess access, ViewTerms terms) {
  const auto view = std::make_shared<OpenView>(storage, access, std::move(terms));
  view->throw_if_marked();
  return {view, storage->host_data()};
}

} // namespace asterism::detail
