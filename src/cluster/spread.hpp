// A container that all ranks have made together. Each has the addresses for all of it, but touches only what it needs.
#pragma once

#include "src/cluster/known_changes.hpp"
#include "src/memory/storage.hpp"
#include "src/runtime/partition.hpp"

#include <map>
#include <mutex>

namespace asterism::detail {

class Balance;

class Spread {
public:
  // Numbers the container, unless that has been done. All ranks must do so in the same order.
  static Spread& of(const std::shared_ptr<Storage>& storage);
  // Null if it is gone.
  static std::shared_ptr<Storage> find(std::uint64_t number);
  static std::uint64_t latest_number();
  static std::vector<std::shared_ptr<Storage>> all_wrapped();

  Spread(std::uint64_t given_number, std::size_t bytes) : number(given_number), bytes_(bytes) {}
  Spread(const Spread&) = delete;
  Spread& operator=(const Spread&) = delete;
  ~Spread();

  // Use it only with the Turn.
  Holdings& holdings();

  // Its rows go with that balance's from here on.
  void follow(const std::shared_ptr<Balance>& common, bool uses_all_rows);

  const std::uint64_t number;
  // Bytes of other ranks that calls will not want again: they came for a view or a job, or their rows have moved.
  bool caches_remote_bytes = false;
  std::shared_ptr<Balance> balance; // null until a call has been cut by its rows
  std::uint64_t latest_period = 0;  // that has counted its bytes

private:
  std::size_t bytes_;
  std::shared_ptr<const Partition> latest_partition_; // that its latest call was cut by
  std::shared_ptr<const Partition> held_partition_;   // the same, of the calls that used all its rows
  std::optional<Holdings> holdings_; // made late, since a static container must not start MPI before main() can
};

struct SpreadDirectory {
  std::mutex turn;
  KnownChanges known_changes; // guarded by the turn
  std::mutex mutex;
  std::map<std::uint64_t, std::weak_ptr<Storage>> by_number;
  std::uint64_t last_number = 0;
};

SpreadDirectory& spread_directory();

// The bytes of a rank's rows: in any partition, or in the home partition.
ByteRange rows_in(const Partition& partition, const Storage& storage, std::size_t rank);
ByteRange home_of(const Storage& storage, std::size_t rank);

// Whoever changes or relies on holdings keeps the turn until its tasks are queued. It comes before the submission
// mutex.
Turn take_turn();

} // namespace asterism::detail
