// The host's knowledge of a sparse matrix's rows, by which calls on it are cut by work.
#pragma once

#include <asterism/codelets/common/segments.hpp>

#include <span>
#include <vector>

namespace asterism::detail {

struct ColumnRange {
  std::size_t first, last;
};

class RowTable {
public:
  // The offsets start at 0 and do not fall.
  explicit RowTable(std::span<const std::size_t> offsets);

  [[nodiscard]] std::size_t rows() const { return offsets_.size() - 1; }
  [[nodiscard]] std::size_t entries() const { return offsets_.back(); }
  [[nodiscard]] std::size_t entry_at(std::size_t row) const { return offsets_[row]; }
  [[nodiscard]] bool has_empty_row() const { return has_empty_row_; }

  // Each row and each entry counts as one.
  [[nodiscard]] std::size_t work() const { return rows() + entries(); }
  // The first row with at least that much work before it.
  [[nodiscard]] std::size_t row_at(std::size_t work) const;

  // The last marks the end.
  [[nodiscard]] std::span<const RowChunk> chunks() const { return chunks_; }
  // Those with any of these rows, of which there must be one.
  [[nodiscard]] ChunkRange chunks_of(std::size_t first_row, std::size_t last_row) const;

  // Where the entries of each rank's rows lie. It is empty if any rank may need any column.
  std::vector<std::vector<ColumnRange>> columns_of_ranks;

private:
  std::vector<std::size_t> offsets_;
  std::vector<RowChunk> chunks_;
  bool has_empty_row_;
  bool has_parts_ = false;
};

} // namespace asterism::detail
