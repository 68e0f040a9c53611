// Opens host views, after bringing their elements from other ranks.
#include "src/cluster/balance.hpp"
#include "src/cluster/claims.hpp"
#include "src/cluster/exchange.hpp"
#include "src/memory/host_view.hpp"
#include "src/queue/waiting.hpp"
#include "src/runtime/exit_gate.hpp"

#include <asterism/detail/ranks.hpp>
#include <asterism/error.hpp>

namespace asterism::detail {
namespace {

ByteRange bytes_of(const Selection& selection, const Storage& storage) {
  return {selection.first() * storage.element_bytes(),
          (selection.first() + selection.shape().size()) * storage.element_bytes()};
}

OwnRows rows_of_rank(const Selection& selection, const Storage& storage, std::size_t rank) {
  const ByteRange all = bytes_of(selection, storage);
  const std::size_t row_bytes = all.size() / selection.shape().extent[0];
  const auto row_at = [&](std::size_t byte) {
    return divide_up(std::clamp(byte, all.first, all.last) - all.first, row_bytes);
  };
  const ByteRange home = home_of(storage, rank);
  return {row_at(home.first), row_at(home.last) - row_at(home.first)};
}

std::shared_ptr<void> open_alone(const std::shared_ptr<Storage>& storage, HostAccess access, bool is_partial) {
  const InLibrary inside;
  help_with_calls_on(*storage);
  if (!storage->is_spread) return open_view(storage, access, {.is_partial = is_partial});
  check_view(*storage, access);
  storage->host().map({0, storage->bytes()});
  return open_view(
      storage, access,
      {claim({{storage->spread->number, {0, storage->bytes()}, true, access == HostAccess::Write}}), is_partial});
}

// Before the step, so that all ranks throw alike.
void prepare(const std::shared_ptr<Storage>& storage, HostAccess access) {
  check_view(*storage, access);
  Spread::of(storage);
}

} // namespace

std::shared_ptr<void> open_on_host(const std::shared_ptr<Storage>& storage, HostAccess access) {
  if (!storage) return nullptr;
  if (!is_collective()) return open_alone(storage, access, false);
  prepare(storage, access);
  const bool writes = access == HostAccess::Write;
  Exchange exchange;
  exchange.bring_to_all(*storage, {0, storage->bytes()});
  storage->spread->caches_remote_bytes = !writes;
  if (!writes) return open_view(storage, access, {exchange.start("a view by read()")});
  exchange.give_to_owners(*storage, {0, storage->bytes()});
  return open_view(storage, access, {exchange.start("a view by write()"), false, home_of(*storage, world().rank)});
}

OwnRows own_rows_of(const Selection& selection) {
  const std::shared_ptr<Storage> storage = selection.storage();
  if (!is_collective()) return {0, selection.shape().extent[0]};
  if (storage) return rows_of_rank(selection, *storage, met_world().rank);
  const std::size_t first = home_partition().border(met_world().rank, selection.shape().extent[0]);
  return {first, home_partition().border(world().rank + 1, selection.shape().extent[0]) - first};
}

std::shared_ptr<void> open_own_rows(const Selection& selection, HostAccess access) {
  const std::shared_ptr<Storage> storage = selection.storage();
  if (!storage) return nullptr;
  if (!is_collective()) return open_alone(storage, access, true);
  prepare(storage, access);
  if (storage->spread->balance) storage->spread->balance->note_local_view();
  Exchange exchange;
  for (std::size_t rank = 0; rank < world().ranks; ++rank) {
    const OwnRows rows = rows_of_rank(selection, *storage, rank);
    const ByteRange bytes = bytes_of(selection.sliced(rows.first, rows.count), *storage);
    exchange.bring(*storage, rank, bytes);
    if (access == HostAccess::Write) exchange.give(*storage, rank, bytes);
  }
  return open_view(storage, access, {exchange.start("a local view"), true});
}

std::shared_ptr<void> open_on_rank(const Selection& selection, std::size_t rank) {
  if (rank >= met_world().ranks)
    throw Error("gather: there is no rank " + std::to_string(rank) + " among " + std::to_string(world().ranks));
  const std::shared_ptr<Storage> storage = selection.storage();
  if (!storage) return nullptr;
  if (!is_collective()) return open_alone(storage, HostAccess::Read, false);
  prepare(storage, HostAccess::Read);
  // So that a container larger than the root's memory can pass through it slice by slice, no rank sends ahead, and the
  // root keeps no earlier slice.
  parcels_of_ranks("gather()", {});
  Exchange exchange;
  exchange.drop_copies(*storage, rank);
  exchange.bring(*storage, rank, bytes_of(selection, *storage));
  Turn turn = exchange.start("gather()");
  storage->spread->caches_remote_bytes |= rank == world().rank;
  return rank == world().rank ? open_view(storage, HostAccess::Read, {std::move(turn)}) : nullptr;
}

} // namespace asterism::detail
