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

inline bool overlap(ByteRange a, ByteRange b) { return std::max(a.first, b.first) < std::min(a.last, b.last); }

// How a call goes through a container in order. Its element i needs the `bytes` from first_byte + i * bytes on, and at
// most those of the `radius` elements on each side.
struct Stride {
  std::size_t first_byte, bytes;
  std::size_t radius = 0;
  bool wraps = false; // the first element is a neighbour of the last
};

} // namespace asterism::detail
