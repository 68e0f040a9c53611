// Which rank computes which rows of some containers that are used together. It follows the ranks' measured times.
// All of this is for the main thread, and all ranks must do the same.
#pragma once

#include "src/cluster/balancer.hpp"
#include "src/memory/storage.hpp"
#include "src/runtime/load.hpp"
#include "src/runtime/partition.hpp"
#include "src/runtime/progress.hpp"

#include <map>
#include <mutex>

namespace asterism::detail {

class Balance : public std::enable_shared_from_this<Balance> {
public:
  struct CallKind {
    bool stays_at_home;
    bool waits_for_all_ranks;
  };

  struct Use {
    Storage* storage;
    bool of_all_rows;
  };

  Balance();

  // Gives the containers of a call one balance, and counts the call. They must be spread, and there must be one. This
  // may wait for earlier calls and for the other ranks, so it must come before the turn.
  static Balance& for_call(std::span<const Use> uses, CallKind kind);
  static void note_async_call();
  // All calls have ended. This makes up for the comparisons that had to be put off.
  static void compare_at_a_wait();

  [[nodiscard]] const std::shared_ptr<const Partition>& partition() const { return partition_; }
  // Where the latest call's time goes. It is null if nobody asks.
  [[nodiscard]] const std::shared_ptr<Load>& load() const { return open_.load; }

  void note_local_view() { open_.has_a_local_view = true; }
  // A container follows it and has its rows of that partition, or no longer. The latter may be said on any thread.
  void add_member(const std::shared_ptr<const Partition>& held, std::size_t bytes);
  void remove_member(const std::shared_ptr<const Partition>& held, std::size_t bytes);

private:
  // Some successive calls, whose times the ranks compare.
  struct Period {
    std::uint64_t number = 0;
    std::shared_ptr<Load> load{};
    std::uint64_t partition = 0; // its number
    std::size_t calls = 0;
    std::size_t bytes = 0; // of its containers
    CallNumber last_call = 0;
    bool has_a_local_view = false;
  };

  [[nodiscard]] bool takes_over(const Balance& other) const;
  void count_call(std::span<const Use> uses, bool may_compare);
  void admit(std::span<const Use> uses, bool may_compare);
  [[nodiscard]] bool should_measure_room(std::size_t joining_bytes) const;
  void measure_room(std::size_t joining_bytes = 0);
  [[nodiscard]] std::chrono::duration<double> patience() const;
  void close_period();
  void compare_times(const Period& period);
  [[nodiscard]] std::size_t bytes_of_members() const;
  [[nodiscard]] double promised_bytes() const;
  [[nodiscard]] double spare_bytes() const;
  void move_to(std::span<const double> shares);
  void go_home();
  void stay_at_home();

  std::uint64_t number_;
  std::shared_ptr<const Partition> partition_;
  std::optional<Balancer> balancer_;
  bool stays_at_home_ = false;
  // Of `fine_rows`, all that this rank has had. A device keeps room for them.
  std::size_t first_row_had_, last_row_had_;
  // By the partition whose rows they have. Ranks differ in it, since containers end when their calls have.
  std::map<std::shared_ptr<const Partition>, std::size_t> member_bytes_;
  mutable std::mutex members_mutex_;
  std::size_t used_bytes_ = 0;    // by the period that was compared last
  double room_ = 0;               // for the bytes of further containers, while rows are away from home
  std::size_t joined_bytes_ = 0;  // since that was measured
  bool had_a_local_view_ = false; // the period that was compared last
  Period open_;
  std::optional<Period> closed_;
  std::size_t calls_in_a_period_ = 2;
  double latest_seconds_ = 0;
};

} // namespace asterism::detail
