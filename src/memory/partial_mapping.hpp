// The addresses of a large block of which a rank needs only a part. A limit on address space counts even the pages that
// are never touched. So the addresses are merely set aside, in a region that Linux leaves alone, and mapped on demand.
#pragma once

#include "src/memory/byte_range.hpp"

#include <cstdint>
#include <mutex>
#include <vector>

namespace asterism::detail {

class PartialMapping {
public:
  // The order of requests, to any mapping.
  using Moment = std::uint64_t;
  static Moment now();

  // Whether there is such a limit, and this machine has the region.
  static bool is_needed();

  // Throws std::bad_alloc if the region is full.
  explicit PartialMapping(std::size_t bytes);
  PartialMapping(const PartialMapping&) = delete;
  PartialMapping& operator=(const PartialMapping&) = delete;
  ~PartialMapping();

  [[nodiscard]] std::byte* address() const { return address_; }
  // New pages are zero. Returns false if the system refuses. Any thread may call it.
  [[nodiscard]] bool map(ByteRange bytes);
  // The huge pages within those bytes that have not been asked for since then.
  void unmap(ByteRange bytes, Moment since);

private:
  std::mutex mutex_;
  std::vector<Moment> asked_for_; // the latest request for each huge page, or 0 if it is not mapped
  std::byte* address_;
};

} // namespace asterism::detail
