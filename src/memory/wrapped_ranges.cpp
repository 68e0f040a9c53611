#include "src/memory/wrapped_ranges.hpp"

namespace asterism::detail {

bool WrappedRanges::add(ByteRange range, bool is_const) {
  const auto forbids = [&](const Counts::value_type& part) { return is_const ? part.second < 0 : part.second != 0; };
  if (std::any_of(std::prev(counts_.upper_bound(range.first)), counts_.lower_bound(range.last), forbids)) return false;
  change(range, is_const ? 1 : -1);
  return true;
}

void WrappedRanges::remove(ByteRange range, bool is_const) { change(range, is_const ? -1 : 1); }

WrappedRanges::Counts::iterator WrappedRanges::split_at(std::size_t address) {
  const auto after = counts_.upper_bound(address);
  return counts_.try_emplace(after, address, std::prev(after)->second);
}

void WrappedRanges::change(ByteRange range, int by) {
  const auto first = split_at(range.first);
  const auto last = split_at(range.last);
  for (auto part = first; part != last; ++part) part->second += by;
  for (const auto border : {first, last})
    if (std::prev(border)->second == border->second) counts_.erase(border);
}

} // namespace asterism::detail
