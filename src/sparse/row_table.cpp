#include <asterism/detail/row_table.hpp>

#include <algorithm>

namespace asterism::detail {

RowTable::RowTable(std::span<const std::size_t> offsets)
    : offsets_(offsets.begin(), offsets.end()), has_empty_row_(std::ranges::adjacent_find(offsets) != offsets.end()) {
  for (std::size_t row = 0; row < rows();) {
    const auto ends = offsets.subspan(row + 1, std::min(rows() - row, chunk_entries));
    const auto fitting =
        static_cast<std::size_t>(std::ranges::upper_bound(ends, offsets[row] + chunk_entries) - ends.begin());
    chunks_.push_back({row, offsets[row]});
    for (std::size_t entry = offsets[row] + chunk_entries; entry < ends[0]; entry += chunk_entries)
      chunks_.push_back({row, entry});
    has_parts_ |= fitting == 0;
    row += std::max<std::size_t>(fitting, 1);
  }
  chunks_.push_back({rows(), entries()});
}

std::size_t RowTable::row_at(std::size_t work) const {
  if (work == 0 || work >= this->work()) return std::min(work, rows());
  const auto row_of = [&](const std::size_t& offset) { return static_cast<std::size_t>(&offset - offsets_.data()); };
  return row_of(*std::ranges::partition_point(
      offsets_, [&](const std::size_t& offset) { return row_of(offset) + offset < work; }));
}

ChunkRange RowTable::chunks_of(std::size_t first_row, std::size_t last_row) const {
  const auto first_from = [&](std::size_t row) {
    return static_cast<std::size_t>(std::ranges::lower_bound(chunks_, row, {}, &RowChunk::row) - chunks_.begin());
  };
  const std::size_t first = first_from(first_row);
  return {chunks_[first].row == first_row ? first : first - 1, first_from(last_row), has_parts_,
          has_parts_ && entries() / rows() < chunk_entries / 8};
}

} // namespace asterism::detail
