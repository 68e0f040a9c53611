#pragma once

#include <cstddef>
#include <cstdint>

namespace asterism::detail {

// Where a task finds a container: byte b is at `offset` + b in `slab`.
struct Location {
  std::uintptr_t slab = 0;
  std::int64_t offset = 0;

  // Not for OpenCL, whose slabs have no address.
  [[nodiscard]] void* address() const;
  [[nodiscard]] Location after(std::size_t bytes) const { return {slab, offset + static_cast<std::int64_t>(bytes)}; }

  bool operator==(const Location&) const = default;
};

} // namespace asterism::detail
