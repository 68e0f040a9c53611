// What running calls on a device needs, whichever its kind.
#pragma once

#include "src/memory/location.hpp"
#include "src/memory/total_pool.hpp"

#include <asterism/device.hpp>

namespace asterism::detail {

// Each function is for the thread of a device's worker, and acts on that worker. A device's error is thrown as an
// Error.
class Backend {
public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // Between these two, launches may be held back and issued together. end_batch() leaves none behind, even if it
  // throws, and does nothing outside a batch.
  virtual void begin_batch() {}
  virtual void end_batch() {}
  // If so, a launch that throws may have lost the earlier ones of its batch.
  [[nodiscard]] virtual bool holds_launches_back() const { return false; }

  // Throws if a launch that went straight to the driver, such as a user's own, was refused.
  virtual void check_launches() {}
  virtual void wait_for_kernels() = 0;
  // Queues a copy within the device.
  virtual void copy(Location to, Location from, std::size_t bytes) = 0;

  // Queues a marker behind all work so far, including any that was held back.
  virtual void mark() = 0;
  // Does not block. The mark is dropped if it is reached or this throws. True if there is none.
  virtual bool oldest_mark_is_reached() = 0;
  virtual void drop_oldest_mark() = 0;
  virtual void drop_marks() = 0;

  // Pinned host memory for one accumulator, which the device can write.
  virtual BorrowedTotal borrow_total() = 0;
};

// There must be a worker of that kind, which is not the CPU.
Backend& backend_of(Device kind);

} // namespace asterism::detail
