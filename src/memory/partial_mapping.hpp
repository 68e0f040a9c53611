// The addresses of a large block of which a rank needs only a part. A limit on address space counts even the pages that
// are never touched. So the addresses are merely set aside, in a region that Linux leaves alone, and mapped on demand.
#pragma once

#include "src/memory/byte_range.hpp"

#include <mutex>
#include <vector>

namespace asterism::detail {

class PartialMapping {
public:
  // Whether there is such a limit, and this machine has the region.
  static bool is_needed();

  // Throws std::bad_alloc if the region is full.
  explicit PartialMapping(std::size_t bytes);
  PartialMapping(const PartialMapping&) = delete;
  PartialMapping& operator=(const PartialMapping&) = delete;
  ~PartialMapping();

  [[nodiscard]] std::byte* address() const { return address_; }
  // New pages are zero, and stay until the end. Returns false if the system refuses. Any thread may call it.
  [[nodiscard]] bool map(ByteRange bytes);

private:
  std::mutex mutex_;
  std::vector<bool> is_mapped_; // for each huge page
  std::byte* address_;
};

} // namespace asterism::detail
