#include <asterism/detail/entry_blocks.hpp>

#include "src/cluster/spread.hpp"
#include "src/cluster/step.hpp"

#include <asterism/detail/ranks.hpp>

namespace asterism::detail {

EntryBlocks::EntryBlocks() : ranks_(sharing_ranks()), rank_(ranks_ > 1 ? world().rank : 0) {}

Contents EntryBlocks::collect(const void* kept, std::size_t element_bytes, std::size_t skipped) const {
  const Shape shape{1, {entries_ - skipped}};
  Contents all{make_storage(shape, element_bytes, nullptr), shape};
  if (!all.storage) return all;
  const std::shared_ptr<void> view = open_own_rows({&all}, HostAccess::Write);
  auto* const elements = static_cast<std::byte*>(view.get());
  auto* const own = static_cast<std::byte*>(const_cast<void*>(kept));
  if (ranks_ == 1) {
    std::copy_n(own + skipped * element_bytes, all.storage->bytes(), elements);
    return all;
  }
  std::vector<Transfer> transfers;
  for (std::size_t entry = skipped, owner = 0; entry < entries_;) {
    const std::size_t end_of_rows = home_of(*all.storage, owner).last / element_bytes + skipped;
    const std::size_t block = entry / entries_of_a_block;
    const std::size_t count = std::min((block + 1) * entries_of_a_block, end_of_rows) - entry;
    const std::size_t among_kept = block / ranks_ * entries_of_a_block + entry % entries_of_a_block;
    if (owner == rank_)
      transfers.push_back(
          {false, block % ranks_, {elements + (entry - skipped) * element_bytes, count * element_bytes}});
    if (block % ranks_ == rank_)
      transfers.push_back({true, owner, {own + among_kept * element_bytes, count * element_bytes}});
    entry += count;
    if (entry == end_of_rows) ++owner;
  }
  Step("the entries of a file", {}).carry_out(transfers);
  return all;
}

} // namespace asterism::detail
