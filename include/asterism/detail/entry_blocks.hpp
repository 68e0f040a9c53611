// Divides the entries of a file among the ranks before their number is known: in blocks, which go to each in turn.
#pragma once

#include <asterism/detail/selection.hpp>

namespace asterism::detail {

class EntryBlocks {
public:
  EntryBlocks();

  // Returns whether this rank is to keep that entry.
  bool count_entry() { return entries_++ / entries_of_a_block % ranks_ == rank_; }

  // All ranks call it with the elements that they have kept. It gives a vector without the first `skipped` entries.
  [[nodiscard]] Contents collect(const void* kept, std::size_t element_bytes, std::size_t skipped) const;

private:
  static constexpr std::size_t entries_of_a_block = std::size_t{1} << 16;

  std::size_t ranks_;
  std::size_t rank_;
  std::size_t entries_ = 0;
};

} // namespace asterism::detail
