// One worker's pinned blocks for the totals of folds. Pinning is slow, so they are made several at a time and used
// again.
#pragma once

#include <asterism/codelets/common/gpu_tuning.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace asterism::detail {

class TotalPool {
  struct Blocks {
    std::vector<std::shared_ptr<void>> pinned;
    std::mutex mutex;
    // A heap with the lowest address on top. A batch that recurs so gets the same blocks, in whatever order they came
    // back, and its graph needs no update.
    std::vector<void*> spare;

    void add_spare(void* block) {
      spare.push_back(block);
      std::ranges::push_heap(spare, std::greater{});
    }
  };

public:
  struct GiveBack {
    std::shared_ptr<Blocks> blocks;

    void operator()(void* block) const {
      const std::lock_guard lock(blocks->mutex);
      blocks->add_spare(block);
    }
  };

  // `pin(bytes)` gives a shared_ptr to new memory.
  std::unique_ptr<void, GiveBack> borrow(const auto& pin) {
    const std::lock_guard lock(blocks_->mutex);
    std::vector<void*>& spare = blocks_->spare;
    if (spare.empty()) {
      // With room for all, giving one back cannot throw.
      spare.reserve((blocks_->pinned.size() + 1) * blocks_at_a_time);
      auto* const first =
          static_cast<std::byte*>(blocks_->pinned.emplace_back(pin(blocks_at_a_time * gpu::largest_accumulator)).get());
      for (std::size_t index = 0; index < blocks_at_a_time; ++index)
        blocks_->add_spare(first + index * gpu::largest_accumulator);
    }
    std::ranges::pop_heap(spare, std::greater{});
    void* const block = spare.back();
    spare.pop_back();
    return {block, GiveBack{blocks_}};
  }

private:
  static constexpr std::size_t blocks_at_a_time = 64;

  std::shared_ptr<Blocks> blocks_ = std::make_shared<Blocks>();
};

// Any thread may drop it, also after its pool has gone.
using BorrowedTotal = std::unique_ptr<void, TotalPool::GiveBack>;

} // namespace asterism::detail
