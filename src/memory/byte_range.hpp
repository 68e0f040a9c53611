#pragma once

#include <algorithm>
#include <cstddef>

namespace asterism::detail {

struct ByteRange {
  std::size_t first, last;

  [[nodiscard]] std::size_t size() const { return last - first; }
  bool operator==(const ByteRange&) const = default;
};

inline ByteRange hull_of(ByteRange a, ByteRange b) { return {std::min(a.first, b.first), std::max(a.last, b.last)}; }

} // namespace asterism::detail
