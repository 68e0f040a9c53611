#include "src/cluster/balance.hpp"

#include "src/cluster/forced_shares.hpp"
#include "src/cluster/jobs_in_flight.hpp"
#include "src/cluster/spread.hpp"
#include "src/queue/waiting.hpp"
#include "src/running.hpp"
#include "src/runtime/control_groups.hpp"
#include "src/runtime/world.hpp"

#include <asterism/detail/ranks.hpp>

#include <cmath>

namespace asterism::detail {
namespace {

// Comparing times takes a few messages, which only work that keeps shifting repays more often.
constexpr double seconds_of_a_period = 20e-3;
constexpr double seconds_of_a_short_period = 4e-3;
constexpr double least_calls_in_a_period = 2;
constexpr double most_calls_in_a_period = 1024;
constexpr double most_growth_of_a_period = 4;

// A call may be waiting for this thread to go on.
constexpr double least_patience_seconds = 10;
constexpr double not_ended = -1;

// Touching so much new memory takes far longer than asking the ranks how much is left.
constexpr double most_unchecked_bytes_a_rank = 64e6;

constexpr std::size_t most_put_off = 16;
constexpr std::size_t fine_rows = std::size_t{1} << 30;

struct Balances {
  std::uint64_t latest_number = 0;
  bool has_async_calls = false; // since the latest wait
  std::deque<std::shared_ptr<Balance>> put_off;
  ForcedShares forced_shares;
};

Balances& balances() {
  static Balances& all = *new Balances; // static containers may make calls until the very end
  return all;
}

// The fraction of a container that this rank computes.
double rows_of_this_rank(const Partition& partition) {
  const auto [first, last] = partition.bytes_of(world().rank, fine_rows, fine_rows);
  return static_cast<double>(last - first) / fine_rows;
}

// The fraction of a container that this rank computes in the new partition, and did not in the old one.
double rows_gained(const Partition& old_partition, const Partition& new_partition) {
  const auto [first, last] = new_partition.bytes_of(world().rank, fine_rows, fine_rows);
  const auto [old_first, old_last] = old_partition.bytes_of(world().rank, fine_rows, fine_rows);
  const std::size_t kept = std::clamp(last, old_first, old_last) - std::clamp(first, old_first, old_last);
  return static_cast<double>(last - first - kept) / fine_rows;
}

double memory_beside(double bytes) { return std::max(static_cast<double>(spare_memory()) - bytes, 0.0); }

// A comparison waits for earlier calls, and for all ranks to come to it. But an async call or a farm's job may be
// waiting for this thread to go on, and so may another rank, in an MPI call of the program's own.
bool may_compare_at(Balance::CallKind kind) {
  return !balances().has_async_calls && !JobsInFlight::may_exist() &&
         (kind.waits_for_all_ranks || !world().transport->program_ends_mpi());
}

} // namespace

bool ranks_have_async_calls() { return balances().has_async_calls; }

ForcedShares force_shares(ForcedShares shares) { return std::exchange(balances().forced_shares, std::move(shares)); }

Balance::Balance()
    : number_(++balances().latest_number), partition_(met_world().home),
      first_row_had_(partition_->border(world().rank, fine_rows)),
      last_row_had_(partition_->border(world().rank + 1, fine_rows)) {}

// Rows should not move because a new container has joined, and two balances must not take turns to win.
bool Balance::takes_over(const Balance& other) const {
  const auto order = [](const Balance& each) {
    return std::tuple(!each.stays_at_home_, each.partition_ == world().home, each.number_);
  };
  return order(*this) < order(other);
}

Balance& Balance::for_call(std::span<const Use> uses, CallKind kind) {
  std::shared_ptr<Balance> common;
  for (const Use& use : uses)
    if (const auto& own = use.storage->spread->balance; own && (!common || own->takes_over(*common))) common = own;
  if (!common) common = std::make_shared<Balance>();
  if (kind.stays_at_home || world().shares_are_given) common->stay_at_home();
  if (!common->stays_at_home_) common->count_call(uses, may_compare_at(kind));
  for (const Use& use : uses) use.storage->spread->follow(common, use.of_all_rows);
  return *common;
}

void Balance::note_async_call() { balances().has_async_calls = true; }

void Balance::compare_at_a_wait() {
  balances().has_async_calls = false;
  for (const std::shared_ptr<Balance>& balance : std::exchange(balances().put_off, {})) {
    if (balance->stays_at_home_ || balance->open_.calls < balance->calls_in_a_period_) continue;
    balance->closed_.reset();
    balance->compare_times(std::exchange(balance->open_, {}));
  }
}

void Balance::count_call(std::span<const Use> uses, bool may_compare) {
  if (const ForcedShares& forced = balances().forced_shares) {
    if (const std::vector<double> shares = forced(); !shares.empty()) move_to(shares);
    return;
  }
  if (may_compare && open_.calls >= calls_in_a_period_) close_period();
  admit(uses, may_compare);
  if (!may_compare && open_.calls + 1 >= calls_in_a_period_) {
    auto& put_off = balances().put_off;
    if (std::ranges::count(put_off, shared_from_this()) == 0) put_off.push_back(shared_from_this());
    if (put_off.size() > most_put_off) put_off.pop_front();
  }
  if (open_.calls++ == 0) {
    open_.number = ++balances().latest_number;
    open_.load = std::make_shared<Load>();
    open_.partition = partition_->number();
  }
  for (const Use& use : uses)
    if (std::exchange(use.storage->spread->latest_period, open_.number) != open_.number)
      open_.bytes += use.storage->bytes();
}

// A container whose home shares fit must not end the job because a rank has taken on other containers' rows. They stay
// at home then, since a large temporary would send them back again and again. Each call's new containers are held
// against the room by themselves, since earlier ones may have been temporaries, and ranks differ in which have ended.
void Balance::admit(std::span<const Use> uses, bool may_compare) {
  if (partition_ == world().home) return;
  std::size_t bytes = 0;
  for (const Use& use : uses)
    if (use.storage->spread->balance.get() != this) bytes += use.storage->bytes();
  if (may_compare && should_measure_room(bytes)) measure_room(bytes);
  joined_bytes_ += bytes;
  if (static_cast<double>(bytes) > room_) stay_at_home();
}

bool Balance::should_measure_room(std::size_t joining_bytes) const {
  return static_cast<double>(joined_bytes_ + joining_bytes) >
         std::min(room_ / 2, most_unchecked_bytes_a_rank * static_cast<double>(world().ranks));
}

void Balance::measure_room(std::size_t joining_bytes) {
  // Memory counts as used only once a call has touched it.
  if (std::exchange(joined_bytes_, 0) + joining_bytes > 0) wait_for_own_calls(last_call(), patience());
  // A rank that computes none of the others' rows would gain nothing if all went home.
  const bool has_rows_of_others = rows_gained(*world().home, *partition_) > 0;
  const double own =
      has_rows_of_others ? memory_beside(promised_bytes()) / 2 / rows_of_this_rank(*partition_) : HUGE_VAL;
  room_ = std::ranges::min(values_of_ranks("a comparison of the ranks' room", own));
}

void Balance::add_member(const std::shared_ptr<const Partition>& held, std::size_t bytes) {
  const std::lock_guard lock(members_mutex_);
  if (bytes > 0) member_bytes_[held] += bytes;
}

void Balance::remove_member(const std::shared_ptr<const Partition>& held, std::size_t bytes) {
  const std::lock_guard lock(members_mutex_);
  member_bytes_[held] -= bytes;
  if (member_bytes_[held] == 0) member_bytes_.erase(held);
}

std::size_t Balance::bytes_of_members() const {
  const std::lock_guard lock(members_mutex_);
  std::size_t total = 0;
  for (const auto& [held, bytes] : member_bytes_) total += bytes;
  return total;
}

// A member gets its new rows only when a call uses them.
double Balance::promised_bytes() const {
  const std::lock_guard lock(members_mutex_);
  double total = 0;
  for (const auto& [held, bytes] : member_bytes_) total += static_cast<double>(bytes) * rows_gained(*held, *partition_);
  return total;
}

std::chrono::duration<double> Balance::patience() const {
  return std::chrono::duration<double>(least_patience_seconds + 4 * latest_seconds_);
}

// The workers have the newer period to do while the ranks compare the older one.
void Balance::close_period() {
  open_.last_call = last_call();
  const std::optional<Period> older = std::exchange(closed_, std::exchange(open_, {}));
  if (older) compare_times(*older);
  else start_own_calls();
}

void Balance::compare_times(const Period& period) {
  const bool has_ended = wait_for_own_calls(period.last_call, patience());
  std::vector<double> seconds =
      values_of_ranks("a comparison of the ranks' times", has_ended ? period.load->seconds() : not_ended);
  const auto [least, most] = std::ranges::minmax(seconds);
  latest_seconds_ = most;
  used_bytes_ = period.bytes;

  // Rows that have moved must come back for each such view.
  if (std::exchange(had_a_local_view_, period.has_a_local_view) && period.has_a_local_view) go_home();
  if (least >= 0 && period.partition == partition_->number() && !period.has_a_local_view) {
    if (!balancer_) balancer_.emplace(world().shares);
    const auto of_ranks = [&] { return values_of_ranks("a comparison of the ranks' memory", spare_bytes()); };
    if (balancer_->observe(std::move(seconds), period.calls, static_cast<double>(period.bytes), of_ranks)) {
      move_to(balancer_->shares());
      measure_room();
    }
  }
  if (partition_ != world().home && should_measure_room(0)) measure_room();

  const double wanted = balancer_ && balancer_->expects_a_move() ? seconds_of_a_short_period : seconds_of_a_period;
  const double growth = least < 0 || most == 0 ? most_growth_of_a_period : wanted / most;
  calls_in_a_period_ =
      static_cast<std::size_t>(std::clamp(std::min(growth * static_cast<double>(period.calls),
                                                   most_growth_of_a_period * static_cast<double>(calls_in_a_period_)),
                                          least_calls_in_a_period, most_calls_in_a_period));
}

// The part of it that the members in use may take.
double Balance::spare_bytes() const {
  const double room =
      static_cast<double>(used_bytes_) * static_cast<double>(last_row_had_ - first_row_had_) / fine_rows;
  // Rows that arrive before a rank has asked for them take room twice, since StarPU-MPI buffers them.
  double spare = memory_beside(2 * promised_bytes()) * static_cast<double>(used_bytes_) /
                 static_cast<double>(std::max(bytes_of_members(), used_bytes_));
  for (const Device kind : {Device::Cuda, Device::OpenCl})
    spare = std::clamp(static_cast<double>(running_machine().workers[kind].usable_bytes) - room, 0.0, spare);
  return spare;
}

void Balance::move_to(std::span<const double> shares) {
  partition_ = std::make_shared<Partition>(shares);
  first_row_had_ = std::min(first_row_had_, partition_->border(world().rank, fine_rows));
  last_row_had_ = std::max(last_row_had_, partition_->border(world().rank + 1, fine_rows));
}

void Balance::go_home() {
  partition_ = world().home;
  balancer_.reset();
}

void Balance::stay_at_home() {
  stays_at_home_ = true;
  go_home();
}

} // namespace asterism::detail
