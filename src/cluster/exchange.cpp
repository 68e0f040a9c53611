#include "src/cluster/exchange.hpp"

#include "src/cluster/jobs_in_flight.hpp"
#include "src/running.hpp"
#include "src/runtime/idle.hpp"

#include <asterism/detail/ranks.hpp>

namespace asterism::detail {
namespace {

// Holds some tiles on the host, in order with the calls, from when they are ready until it is dropped.
class TileHold {
public:
  using Use = std::function<void(const std::shared_ptr<TileHold>&)>;

  TileHold(Storage& storage, Use use) : holders_(storage.host_holders()), use_(std::move(use)) { ++*holders_; }
  TileHold(const TileHold&) = delete;
  TileHold& operator=(const TileHold&) = delete;
  ~TileHold() {
    std::ranges::for_each(tiles_, &Tile::release);
    --*holders_;
  }

  // Needs the submission mutex.
  static void request(Storage& storage, ByteRange bytes, starpu_data_access_mode mode, Use use) {
    const auto hold = std::make_shared<TileHold>(storage, std::move(use));
    std::ranges::copy(covering(storage.tiling().tiles(), bytes.first, bytes.last), std::back_inserter(hold->tiles_));
    hold->awaited_ = hold->tiles_.size();
    for (const Tile* tile : hold->tiles_)
      starpu_data_acquire_cb(tile->handle, mode, count_arrival, new std::shared_ptr(hold));
  }

private:
  static void count_arrival(void* argument) {
    const std::unique_ptr<std::shared_ptr<TileHold>> hold(static_cast<std::shared_ptr<TileHold>*>(argument));
    if (--(*hold)->awaited_ == 0) (*hold)->use_(*hold);
  }

  Awake awake_; // a device's worker may have to bring the tiles
  std::shared_ptr<std::atomic<int>> holders_;
  Use use_;
  std::vector<const Tile*> tiles_;
  std::atomic<std::size_t> awaited_ = 0;
};

// A large message ends only when its receiver is ready. If that waited for a tile that it is itself sending from, both
// would wait for ever. So each stretch gets tiles of its own, unless all are only read and a view would delay them.
void cut_around(Storage& storage, std::span<const Move> moves, std::span<const ByteRange> dropped) {
  const bool writes = !dropped.empty() || !std::ranges::all_of(moves, &Move::is_outward);
  if (!writes && !storage.views().empty()) return;
  std::vector<std::size_t> boundaries;
  for (const Move& move : moves) boundaries.insert(boundaries.end(), {move.bytes.first, move.bytes.last});
  for (const ByteRange& bytes : dropped) boundaries.insert(boundaries.end(), {bytes.first, bytes.last});
  storage.queue_behind_views(HostAccess::Write, &Storage::View::holds_back_a_call);
  storage.tiling().cut_at(std::move(boundaries));
}

Step::Post prepare(Step& step, Storage& storage, const Move& move) {
  const auto [first, last] = move.bytes;
  storage.host().map(move.bytes);
  if (move.is_outward) storage.residency().copy_to(host_node, first, last);
  else storage.residency().keep_on(mask_of_node(host_node), first, last);
  return step.prepare({move.is_outward, move.peer, {storage.host_data() + first, move.bytes.size()}});
}

std::vector<ByteRange> without(const std::vector<ByteRange>& ranges, ByteRange kept) {
  std::vector<ByteRange> rest;
  for (const auto& [first, last] : ranges) {
    if (first < kept.first) rest.push_back({first, std::min(last, kept.first)});
    if (last > kept.last) rest.push_back({std::max(first, kept.last), last});
  }
  return rest;
}

// The step may give another rank bytes that this one has yet to read: those in the gaps of a strided output.
std::vector<ByteRange> outdated_remote_bytes(Storage& storage, std::span<const ByteRange> used_here) {
  if (!std::exchange(storage.spread->caches_remote_bytes, false) || !storage.host().is_mapped()) return {};
  std::vector<ByteRange> outdated = storage.spread->holdings().lacking();
  for (const ByteRange& bytes : used_here) outdated = without(outdated, bytes);
  return outdated;
}

} // namespace

Exchange::Exchange() : turn_((met_world(), take_turn())) {}

Exchange::Entry& Exchange::entry_of(Storage& storage, std::size_t rank, ByteRange bytes) {
  if (JobsInFlight::may_use(storage.spread->number)) {
    turn_.unlock();
    JobsInFlight::finish_all();
    turn_.lock();
  }
  for (const std::size_t word : {storage.spread->number, storage.bytes(), rank, bytes.first, bytes.last}) mention(word);
  const auto found = std::ranges::find(entries_, &storage, &Entry::storage);
  return found != entries_.end() ? *found : entries_.emplace_back(Entry{&storage});
}

void Exchange::bring(Storage& storage, std::size_t rank, ByteRange bytes) {
  Entry& entry = entry_of(storage, rank, bytes);
  storage.spread->holdings().bring(rank, bytes, entry.moves);
  if (rank == world().rank) entry.used_here.push_back(bytes);
}

void Exchange::bring_to_all(Storage& storage, ByteRange bytes) {
  Entry& entry = entry_of(storage, world().ranks, bytes);
  storage.spread->holdings().bring_to_all(bytes, entry.moves);
  entry.used_here.push_back(bytes);
}

void Exchange::give(Storage& storage, std::size_t rank, ByteRange bytes) {
  entry_of(storage, ~rank, bytes).is_written = true;
  if (rank == world().rank) storage.host().map(bytes);
  storage.spread->holdings().give(rank, bytes);
}

Exchange::Entry& Exchange::apply(Storage& storage, std::optional<KnownChanges::Key> key, starpu_data_access_mode mode,
                                 const KnownChanges::Change& change) {
  Entry& entry = entry_of(storage, world().ranks, {});
  if (!key) {
    change(storage.spread->holdings(), entry.moves);
    return entry;
  }
  key->push_back(mode);
  for (const std::size_t word : *key) mention(word);
  spread_directory().known_changes.apply(*key, change, storage.spread->holdings(), entry.moves);
  return entry;
}

void Exchange::bring_to_each(Storage& storage, std::optional<KnownChanges::Key> key, const RangesOfRank& ranges_of) {
  Entry& entry = apply(storage, std::move(key), STARPU_R, [&](Holdings& holdings, std::vector<Move>& moves) {
    for (std::size_t rank = 0; rank < holdings.ranks(); ++rank)
      for (const ByteRange& bytes : ranges_of(rank)) holdings.bring(rank, bytes, moves);
  });
  std::ranges::copy(ranges_of(world().rank), std::back_inserter(entry.used_here));
}

void Exchange::give_to_each(Storage& storage, std::optional<KnownChanges::Key> key, const RangesOfRank& ranges_of) {
  Entry& entry = apply(storage, std::move(key), STARPU_W, [&](Holdings& holdings, std::vector<Move>& /*moves*/) {
    for (std::size_t rank = 0; rank < holdings.ranks(); ++rank)
      for (const ByteRange& bytes : ranges_of(rank)) holdings.give(rank, bytes);
  });
  entry.is_written = true;
}

void Exchange::give_to_owners(Storage& storage, ByteRange bytes) {
  for (std::size_t rank = 0; rank < world().ranks; ++rank) {
    const ByteRange home = home_of(storage, rank);
    const ByteRange common{std::max(home.first, bytes.first), std::min(home.last, bytes.last)};
    if (common.first < common.last) give(storage, rank, common);
  }
}

void Exchange::write_on_all(Storage& storage, ByteRange bytes) {
  give_to_owners(storage, bytes);
  entry_of(storage, world().ranks, bytes).used_here.push_back(bytes);
}

void Exchange::drop_copies(Storage& storage, std::size_t rank) {
  Entry& entry = entry_of(storage, ~rank, {});
  storage.spread->holdings().drop_copies(rank);
  const std::lock_guard lock(submission_mutex());
  entry.is_written |= storage.views().empty();
}

Turn Exchange::start(std::string_view what) {
  Step step(what, fingerprint_);
  if (std::ranges::any_of(entries_, [](const Entry& entry) { return !entry.moves.empty(); })) step.count_as_running();
  const std::lock_guard lock(submission_mutex());
  for (Entry& entry : entries_) {
    Storage& storage = *entry.storage;
    for (const ByteRange& bytes : entry.used_here) storage.host().map(bytes);
    if (entry.is_written) entry.dropped = outdated_remote_bytes(storage, entry.used_here);
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.moves.empty() && entry.dropped.empty(); });
  for (Entry& entry : entries_) {
    if (entry.storage->queue != nullptr) entry.storage->queue->settle();
    join_moves(entry.moves);
    for (const Move& move : entry.moves) entry.posts.push_back(prepare(step, *entry.storage, move));
  }
  if (!try_to_join_a_hold()) std::ranges::for_each(entries_, hold_tiles);
  return std::move(turn_);
}

// What waits for one of the messages then waits for all. A rank that only sends has no cause to.
bool Exchange::try_to_join_a_hold() {
  const std::shared_ptr<PendingCalls> hold = entries_.empty() ? nullptr : entries_.front().storage->hold;
  if (!hold) return false;
  HostMessages messages;
  std::vector<Step::Post> posts;
  for (const Entry& entry : entries_) {
    if (!entry.dropped.empty()) return false;
    for (const Move& move : entry.moves) messages.uses.push_back({entry.storage, move.bytes, !move.is_outward});
    posts.insert(posts.end(), entry.posts.begin(), entry.posts.end());
  }
  if (std::ranges::none_of(messages.uses, &HostMessages::Use::writes)) return false;
  messages.post = Step::together(std::move(posts));
  return hold->try_to_insert(messages);
}

void Exchange::hold_tiles(Entry& entry) {
  Storage& storage = *entry.storage;
  storage.end_hold();
  cut_around(storage, entry.moves, entry.dropped);
  for (std::size_t index = 0; const Move& move : entry.moves)
    TileHold::request(storage, move.bytes, move.is_outward ? STARPU_R : STARPU_W, std::move(entry.posts[index++]));
  for (const ByteRange& bytes : entry.dropped)
    TileHold::request(storage, bytes, STARPU_W,
                      [host = storage.shared_host(), bytes, decided = PartialMapping::now()](const auto& /*hold*/) {
                        host->discard(bytes, decided);
                      });
}

void complete_wrapped(Storage& storage) {
  Exchange exchange;
  exchange.bring_to_all(storage, {0, storage.bytes()});
  exchange.start("the end of a wrapped container");
}

void complete_wrapped(const char* what) {
  const std::vector<std::shared_ptr<Storage>> all = Spread::all_wrapped();
  Exchange exchange;
  for (const auto& storage : all)
    if (storage->views().empty()) exchange.bring_to_all(*storage, {0, storage->bytes()});
  exchange.start(what);
}

void take_from_rank(const std::shared_ptr<Storage>& storage, std::size_t rank) {
  if (!storage) return;
  Spread::of(storage);
  Exchange exchange;
  exchange.give(*storage, rank, {0, storage->bytes()});
  exchange.start("the joining of tables");
}

} // namespace asterism::detail
