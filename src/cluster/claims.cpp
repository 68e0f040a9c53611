#include "src/cluster/claims.hpp"

#include "src/cluster/exchange.hpp"
#include "src/runtime/immortal.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

#include <condition_variable>

namespace asterism::detail {
namespace {

// Guarded by the turn. Claims are granted in the order in which they came, so counts tell whose turn it is.
struct Desk {
  std::condition_variable changed;
  std::vector<Claim> waiting;
  std::uint64_t made = 0;
  std::uint64_t granted = 0;
  std::uint64_t taken_up = 0;
  int open = 0;
  bool allows_writes = false;
  bool has_rung = false;
};

Desk& desk() { return immortal<Desk>(); }

bool is_met(const Access& access) {
  const Holdings& holdings = Spread::find(access.container)->spread->holdings();
  return access.writes ? holdings.has_alone(access.bytes) : holdings.has(access.bytes);
}

[[noreturn]] void refuse_claim() {
  if (world().has_parted) throw Error("the container is spread over ranks, and MPI has ended");
  if (desk().open > 0)
    throw Error("every rank runs this farm's jobs, since their results cannot travel, so they must not write to a "
                "container from outside. Return numbers, containers, or tuples or standard collections of those");
  throw Error("the container is spread over ranks, so only the main thread and farms' jobs can use it. Another thread "
              "must make containers of its own");
}

} // namespace

Turn claim(Claim accesses) {
  if (accesses.empty()) return {};
  Turn turn = take_turn();
  if (!desk().allows_writes && std::ranges::any_of(accesses, &Access::writes)) refuse_claim();
  if (std::ranges::all_of(accesses, is_met)) return turn;
  if (desk().open == 0) refuse_claim();
  desk().waiting.push_back(std::move(accesses));
  desk().has_rung = true;
  desk().changed.notify_all();
  const std::uint64_t own = ++desk().made;
  desk().changed.wait(turn, [&] { return desk().granted >= own || desk().open == 0; });
  if (desk().open == 0) refuse_claim();
  desk().taken_up = own;
  desk().changed.notify_all();
  return turn;
}

ClaimDesk::ClaimDesk(bool allows_writes) {
  const Turn turn = take_turn();
  ++desk().open;
  allowed_writes_ = std::exchange(desk().allows_writes, allows_writes);
}

ClaimDesk::~ClaimDesk() {
  const Turn turn = take_turn();
  desk().allows_writes = allowed_writes_;
  if (--desk().open > 0) return;
  // Any that are left come from threads that are no jobs.
  desk().waiting.clear();
  desk().granted = desk().taken_up = desk().made;
  desk().changed.notify_all();
}

void ClaimDesk::wait(std::chrono::microseconds longest) {
  Turn turn = take_turn();
  desk().changed.wait_for(turn, longest, [] { return desk().has_rung; });
  desk().has_rung = false;
}

void ClaimDesk::ring() {
  const Turn turn = take_turn();
  desk().has_rung = true;
  desk().changed.notify_all();
}

std::vector<Claim> ClaimDesk::take() {
  const Turn turn = take_turn();
  return std::exchange(desk().waiting, {});
}

void ClaimDesk::grant(std::size_t rank, const Claim& accesses) {
  std::vector<std::shared_ptr<Storage>> containers;
  for (const Access& access : accesses) {
    containers.push_back(Spread::find(access.container));
    if (!containers.back())
      end_job("a job on rank " + std::to_string(rank) + " uses a container that this rank has destroyed");
  }
  Exchange exchange;
  for (std::size_t index = 0; index < accesses.size(); ++index)
    if (accesses[index].reads) exchange.bring(*containers[index], rank, accesses[index].bytes);
  for (std::size_t index = 0; index < accesses.size(); ++index)
    if (accesses[index].writes) exchange.give(*containers[index], rank, accesses[index].bytes);
  Turn turn = exchange.start("a job's use of a container");
  if (rank != world().rank) return;
  for (const auto& storage : containers) storage->spread->caches_remote_bytes = true;
  // The next claim may take the bytes away again, so the job must queue its call first.
  ++desk().granted;
  desk().changed.notify_all();
  desk().changed.wait(turn, [] { return desk().taken_up == desk().granted; });
}

} // namespace asterism::detail
