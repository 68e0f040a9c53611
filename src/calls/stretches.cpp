// How stretches are dealt out to the ranks, and joined again.
#include <asterism/detail/stretches.hpp>

#include "src/calls/copy.hpp"
#include "src/cluster/balance.hpp"
#include "src/cluster/exchange.hpp"
#include "src/memory/host_view.hpp"

#include <asterism/strings.hpp>

#include <numeric>

namespace asterism::detail {
namespace {

std::vector<std::size_t> borders_of(const std::vector<std::size_t>& counts) {
  std::vector<std::size_t> borders{0};
  std::partial_sum(counts.begin(), counts.end(), std::back_inserter(borders));
  return borders;
}

} // namespace

Stretches::Stretches(const char* what, const Selection& elements) : what_(what), count_(elements.shape().size()) {
  if (!is_collective()) return;
  std::vector<std::size_t> borders(met_world().ranks + 1, 0);
  if (const std::shared_ptr<Storage> storage = elements.storage()) {
    const std::shared_ptr<Balance> balance = Spread::of(storage).balance;
    const Partition& partition = balance ? *balance->partition() : home_partition();
    for (std::size_t rank = 0; rank < world().ranks; ++rank) {
      const std::size_t end = rows_in(partition, *storage, rank).last / storage->element_bytes();
      borders[rank + 1] = std::clamp(end, elements.first(), elements.first() + count_) - elements.first();
    }
  }
  set_borders(std::move(borders));
}

void Stretches::set_borders(std::vector<std::size_t> borders) {
  borders_ = std::move(borders);
  first_ = borders_[world().rank];
  count_ = borders_[world().rank + 1] - first_;
}

void Stretches::set_counts(const std::vector<std::size_t>& counts) { set_borders(borders_of(counts)); }

void Stretches::share_out(const Selection& elements, std::size_t earlier, bool reads, bool writes) const {
  const std::shared_ptr<Storage> storage = borders_.empty() ? nullptr : elements.storage();
  if (!storage) return;
  check_view(*storage, writes ? HostAccess::Write : HostAccess::Read);
  Spread::of(storage);
  Exchange exchange;
  for (std::size_t rank = 0; rank < world().ranks; ++rank) {
    if (borders_[rank] == borders_[rank + 1]) continue;
    const std::size_t first = elements.first() + borders_[rank] - std::min(earlier, borders_[rank]);
    const ByteRange bytes{first * storage->element_bytes(),
                          (elements.first() + borders_[rank + 1]) * storage->element_bytes()};
    if (reads) exchange.bring(*storage, rank, bytes);
    if (writes) exchange.give(*storage, rank, bytes);
  }
  exchange.start(what_);
}

void Stretches::bring(const Selection& elements, std::size_t earlier) const {
  share_out(elements, earlier, true, false);
}

void Stretches::hand_over(const Selection& elements) const { share_out(elements, 0, true, true); }

void Stretches::hand_over_unread(const Selection& elements) const { share_out(elements, 0, false, true); }

std::shared_ptr<const std::byte> Stretches::open(const Selection& elements) const {
  const std::shared_ptr<Storage> storage = elements.storage();
  if (!storage) return nullptr;
  const std::shared_ptr<void> view =
      borders_.empty() ? open_on_host(storage, HostAccess::Read) : open_view(storage, HostAccess::Read, {{}, true});
  return {view, static_cast<const std::byte*>(view.get()) + (elements.first() + first_) * storage->element_bytes()};
}

SumOfRanks sum_of_ranks(const char* what, std::size_t own) {
  if (!is_collective()) return {0, own};
  const std::vector<std::size_t> sums = borders_of(values_of_ranks(what, own));
  return {sums[world().rank], sums.back()};
}

Contents Stretches::concatenate(const char* what, const Selection& own, std::size_t element_bytes) {
  Contents all{nullptr, {1, {}}};
  Stretches stretches(what, {&all});
  stretches.set_counts(values_of_ranks(what, own.shape().size()));
  all.shape.extent[0] = stretches.borders_.back();
  all.storage = make_storage(all.shape, element_bytes, nullptr);
  stretches.hand_over_unread({&all});
  const Alone alone;
  if (stretches.count() > 0) submit_copy(Selection{&all}.sliced(stretches.first(), stretches.count()), own);
  return all;
}

Strings concatenated(const char* what, Strings own) {
  const std::size_t earlier_bytes = sum_of_ranks(what, own.bytes_.size()).earlier;
  alone([&] {
    for (std::size_t& offset : own.offsets_.write()) offset += earlier_bytes;
  });
  own.bytes_ = concatenated(what, std::move(own.bytes_));
  own.offsets_ = concatenated(what, std::move(own.offsets_), world().rank == 0 ? 0 : 1);
  return own;
}

} // namespace asterism::detail
