// Memory for what lives as long as one call. Each thread keeps the blocks that it frees, so a loop of calls soon stops
// asking the heap.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace asterism::detail {

void* take_block(std::size_t bytes);
void give_back_block(void* block, std::size_t bytes) noexcept;

template <class T>
struct Recycling {
  using value_type = T;

  Recycling() = default;
  template <class Other>
  explicit(false) Recycling(const Recycling<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    if constexpr (alignof(T) > alignof(std::max_align_t)) return std::allocator<T>().allocate(count);
    else return static_cast<T*>(take_block(count * sizeof(T))); // NOLINT(bugprone-sizeof-expression)
  }

  void deallocate(T* block, std::size_t count) noexcept {
    if constexpr (alignof(T) > alignof(std::max_align_t)) std::allocator<T>().deallocate(block, count);
    else give_back_block(static_cast<void*>(block), count * sizeof(T)); // NOLINT(bugprone-sizeof-expression)
  }

  friend bool operator==(const Recycling& /*a*/, const Recycling& /*b*/) { return true; }
};

template <class T>
using RecycledVector = std::vector<T, Recycling<T>>;

template <class T, class... Values>
std::shared_ptr<T> make_recycled(Values&&... values) {
  return std::allocate_shared<T>(Recycling<T>(), std::forward<Values>(values)...);
}

} // namespace asterism::detail
