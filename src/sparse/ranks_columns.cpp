#include "src/sparse/ranks_columns.hpp"

#include "src/cluster/exchange.hpp"
#include "src/memory/host_view.hpp"

#include <asterism/detail/ranks.hpp>

namespace asterism::detail {
namespace {

// Each range costs a message, and a tile.
constexpr std::size_t most_ranges = 16;

std::vector<ColumnRange> ranges_around(std::span<const std::uint32_t> columns, std::size_t cols) {
  const std::size_t block = divide_up(cols, Partition::steps_for_each_rank * world().ranks);
  std::vector<bool> is_touched(divide_up(cols, block));
  for (const std::uint32_t column : columns) is_touched.at(column / block) = true;
  for (std::size_t gap = 0;; gap = 2 * gap + block) {
    std::vector<ColumnRange> ranges;
    for (std::size_t first = 0; first < cols; first += block) {
      if (!is_touched[first / block]) continue;
      if (ranges.empty() || first - ranges.back().last > gap) ranges.push_back({first, first});
      ranges.back().last = std::min(first + block, cols);
    }
    if (ranges.size() <= most_ranges) return ranges;
  }
}

} // namespace

std::vector<std::vector<ColumnRange>> find_columns_of_ranks(const RowTable& table, const Vector<std::uint32_t>& columns,
                                                            std::size_t cols) {
  const std::shared_ptr<Storage> storage = selection_of(columns).storage();
  if (!storage) return {};
  const auto first_entry = [&](std::size_t rank) {
    return table.entry_at(table.row_at(home_partition().border(rank, table.work())));
  };
  Spread::of(storage);
  Exchange exchange;
  for (std::size_t rank = 0; rank < world().ranks; ++rank)
    exchange.bring(*storage, rank,
                   {first_entry(rank) * sizeof(std::uint32_t), first_entry(rank + 1) * sizeof(std::uint32_t)});
  std::shared_ptr<void> view = open_view(storage, HostAccess::Read, {exchange.start("a new sparse matrix"), true});
  const auto* const all = static_cast<const std::uint32_t*>(view.get());
  const std::vector<ColumnRange> own =
      ranges_around({all + first_entry(world().rank), all + first_entry(world().rank + 1)}, cols);
  view.reset();

  std::vector<std::vector<ColumnRange>> of_ranks = values_of_ranks("the columns of a sparse matrix", own);
  std::size_t wanted = 0;
  for (const auto& ranges : of_ranks)
    for (const ColumnRange& range : ranges) wanted += range.last - range.first;
  // It takes less to record that all ranks have all.
  if (wanted > cols * world().ranks / 10 * 9) of_ranks.clear();
  return of_ranks;
}

} // namespace asterism::detail
