// The user's memory that containers wrap. A device would keep a stale copy of memory that another container writes.
#pragma once

#include "src/memory/byte_range.hpp"

#include <map>

namespace asterism::detail {

// Its ranges are of addresses, and none is empty.
class WrappedRanges {
public:
  // Refuses a range that overlaps another, unless both are const.
  [[nodiscard]] bool add(ByteRange range, bool is_const);
  void remove(ByteRange range, bool is_const);

private:
  using Counts = std::map<std::size_t, int>;

  Counts::iterator split_at(std::size_t address);
  void change(ByteRange range, int by);

  // How many const wrappers there are from each address up to the next, or -1 for a writable one. Neighbours differ.
  Counts counts_{{0, 0}};
};

} // namespace asterism::detail
