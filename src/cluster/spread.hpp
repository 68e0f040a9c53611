// A container that all ranks have made together. Each has the addresses for all of it, but touches only what it needs.
#pragma once

#include "src/cluster/holdings.hpp"
#include "src/memory/storage.hpp"

#include <map>
#include <mutex>

namespace asterism::detail {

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

  const std::uint64_t number;
  bool caches_remote_bytes =
      false; // bytes of other ranks that came for a view or a job, and that calls will not want again

private:
  std::size_t bytes_;
  std::optional<Holdings> holdings_; // made late, since a static container must not start MPI before main() can
};

struct SpreadDirectory {
  std::mutex turn;
  std::mutex mutex;
  std::map<std::uint64_t, std::weak_ptr<Storage>> by_number;
  std::uint64_t last_number = 0;
};

SpreadDirectory& spread_directory();

// The bytes of the rows that a rank owns.
ByteRange home_of(const Storage& storage, std::size_t rank);

// Whoever changes or relies on holdings keeps the turn until its tasks are queued. It comes before the submission
// mutex.
Turn take_turn();

} // namespace asterism::detail
