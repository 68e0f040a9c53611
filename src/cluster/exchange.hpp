// A step that moves bytes of containers between ranks. All ranks state the needs of all, and each posts its own part.
#pragma once

#include "src/cluster/spread.hpp"
#include "src/cluster/step.hpp"

namespace asterism::detail {

class Exchange {
public:
  Exchange();

  // The containers must be spread, and outlive this. Bring all that the step reads before giving what it writes.
  void bring(Storage& storage, std::size_t rank, ByteRange bytes);
  void bring_to_all(Storage& storage, ByteRange bytes);
  void give(Storage& storage, std::size_t rank, ByteRange bytes);
  // These two do so for every rank. With a key, only the first few calls ask for the other ranks' ranges.
  using RangesOfRank = std::function<std::vector<ByteRange>(std::size_t)>;
  void bring_to_each(Storage& storage, std::optional<KnownChanges::Key> key, const RangesOfRank& ranges_of);
  void give_to_each(Storage& storage, std::optional<KnownChanges::Key> key, const RangesOfRank& ranges_of);
  // Each to the rank that owns its row in the home partition.
  void give_to_owners(Storage& storage, ByteRange bytes);
  // The same for bytes that every rank writes.
  void write_on_all(Storage& storage, ByteRange bytes);
  // That rank frees what it has been brought so far, apart from what this step brings it.
  void drop_copies(Storage& storage, std::size_t rank);

  // Anything else on which the ranks must agree.
  void mention(std::uint64_t word) { fingerprint_.add(word); }

  // Returns at once. The moves come after the calls so far, and before those that are queued during the turn.
  Turn start(std::string_view what);

private:
  struct Entry {
    Storage* storage;
    std::vector<Move> moves{};
    bool is_written = false;
    std::vector<ByteRange> used_here{};
    std::vector<ByteRange> dropped{};
    std::vector<Step::Post> posts{}; // one for each move
  };

  // Two ways to put the messages in order with the calls: within an open hold of the CPUs, or each on its own tiles.
  [[nodiscard]] bool try_to_join_a_hold();
  static void hold_tiles(Entry& entry);
  Entry& entry_of(Storage& storage, std::size_t rank, ByteRange bytes);
  Entry& apply(Storage& storage, std::optional<KnownChanges::Key> key, starpu_data_access_mode mode,
               const KnownChanges::Change& change);

  Turn turn_;
  Fingerprint fingerprint_;
  std::vector<Entry> entries_;
};

// The user's memory gets all elements on every rank: that of one container, or of all that are left.
void complete_wrapped(Storage& storage);
void complete_wrapped(const char* what);

} // namespace asterism::detail
