// A kernel's total reaches the host some 5 microseconds before the driver tells that the kernel has ended. A loop that
// reads a norm at each step waits for little else.
#pragma once

#include <atomic>
#include <cstdint>

namespace asterism::detail {

class WatchedTotal {
public:
  WatchedTotal() = default;
  // The device must write it once, with one store of at most 8 bytes.
  explicit WatchedTotal(void* memory) : word_(static_cast<std::uint64_t*>(memory)) { *word_ = unwritten; }

  [[nodiscard]] bool is_watched() const { return word_ != nullptr; }
  // A total with the same bits goes unnoticed, and is left to the driver.
  [[nodiscard]] bool has_arrived() const {
    return word_ != nullptr && std::atomic_ref(*word_).load(std::memory_order_acquire) != unwritten;
  }

private:
  static constexpr std::uint64_t unwritten = 0xFFF7'A5C3'FFB7'5A3C;

  std::uint64_t* word_ = nullptr;
};

} // namespace asterism::detail
