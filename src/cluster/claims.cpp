#include "src/cluster/claims.hpp"

#include "src/cluster/exchange.hpp"
#include "src/running.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

namespace asterism::detail {
namespace {

bool is_met(const Access& access) {
  const Holdings& holdings = Spread::find(access.container)->spread->holdings();
  return access.writes ? holdings.has_alone(access.bytes) : holdings.has(access.bytes);
}

[[noreturn]] void refuse_claim() {
  if (world().has_parted) throw Error("the container is spread over ranks, and MPI has ended");
  if (claim_queue().open > 0)
    throw Error("every rank runs this farm's jobs, since their results cannot travel, so they must not write to a "
                "container from outside. Return numbers, containers, or tuples or standard collections of those");
  throw Error("the container is spread over ranks, so only the main thread and farms' jobs can use it. Another thread "
              "must make containers of its own");
}

} // namespace

Turn claim(Claim accesses) {
  if (accesses.empty()) return {};
  Turn turn = take_turn();
  // Outside a job, the main thread is Alone only with the stretches that all ranks have agreed on.
  const bool has_a_stretch =
      world().is_together() && on_main_thread() && Job::current() == nullptr && !on_worker_thread();
  if (!has_a_stretch && !claim_queue().allows_writes && std::ranges::any_of(accesses, &Access::writes)) refuse_claim();
  if (std::ranges::all_of(accesses, is_met)) return turn;
  if (claim_queue().open == 0) refuse_claim();
  claim_queue().waiting.push_back(std::move(accesses));
  claim_queue().is_woken = true;
  claim_queue().changed.notify_all();
  const std::uint64_t own = ++claim_queue().made;
  claim_queue().changed.wait(turn, [&] { return claim_queue().granted >= own || claim_queue().open == 0; });
  if (claim_queue().open == 0) refuse_claim();
  claim_queue().taken_up = own;
  claim_queue().changed.notify_all();
  return turn;
}

ClaimServer::ClaimServer(bool allows_writes) {
  const Turn turn = take_turn();
  ++claim_queue().open;
  allowed_writes_ = std::exchange(claim_queue().allows_writes, allows_writes);
}

ClaimServer::~ClaimServer() {
  const Turn turn = take_turn();
  claim_queue().allows_writes = allowed_writes_;
  if (--claim_queue().open > 0) return;
  // Any that are left come from threads that are no jobs.
  claim_queue().waiting.clear();
  claim_queue().granted = claim_queue().taken_up = claim_queue().made;
  claim_queue().changed.notify_all();
}

void ClaimServer::wait(std::chrono::microseconds longest) {
  Turn turn = take_turn();
  claim_queue().changed.wait_for(turn, longest, [] { return claim_queue().is_woken; });
  claim_queue().is_woken = false;
}

void ClaimServer::wake() {
  const Turn turn = take_turn();
  claim_queue().is_woken = true;
  claim_queue().changed.notify_all();
}

std::vector<Claim> ClaimServer::take() {
  const Turn turn = take_turn();
  return std::exchange(claim_queue().waiting, {});
}

void ClaimServer::grant(std::size_t rank, const Claim& accesses) {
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
  ++claim_queue().granted;
  claim_queue().changed.notify_all();
  claim_queue().changed.wait(turn, [] { return claim_queue().taken_up == claim_queue().granted; });
}

} // namespace asterism::detail
