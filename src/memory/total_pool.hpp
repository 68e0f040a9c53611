// One worker's pinned blocks for the totals of folds. Pinning is slow, so they are used again.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

namespace asterism::detail {

class TotalPool {
public:
  // The block is free again when the pointer is dropped.
  template <class Make>
  std::shared_ptr<void> borrow(const Make& make) {
    const auto spare = std::ranges::find(blocks_, 1, &std::shared_ptr<void>::use_count);
    return spare != blocks_.end() ? *spare : blocks_.emplace_back(make());
  }

private:
  std::vector<std::shared_ptr<void>> blocks_;
};

} // namespace asterism::detail
