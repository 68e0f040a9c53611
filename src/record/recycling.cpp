#include <asterism/detail/recycling.hpp>

#include <array>
#include <bit>
#include <utility>

namespace asterism::detail {
namespace {

// Blocks come in powers of two, from 32 bytes to 32 kB.
constexpr std::size_t smallest_block = 32;
constexpr std::size_t block_sizes = 11;
constexpr std::size_t most_kept_bytes = std::size_t{512} << 10; // of each size

struct FreeBlock {
  FreeBlock* next;
};

// It has no destructor, so the destructors of other thread-local and static objects can still make calls.
struct FreeLists {
  std::array<FreeBlock*, block_sizes> first{};
  std::array<std::size_t, block_sizes>
      room{}; // in bytes. There is none before the first use, or after the thread's end
  bool is_set_up = false;
};

constinit thread_local FreeLists free_lists;

struct FreeListsOwner {
  FreeListsOwner() { free_lists.room.fill(most_kept_bytes); }
  FreeListsOwner(const FreeListsOwner&) = delete;
  FreeListsOwner& operator=(const FreeListsOwner&) = delete;
  ~FreeListsOwner() {
    free_lists.room.fill(0);
    for (FreeBlock*& block : free_lists.first)
      while (block != nullptr) ::operator delete(std::exchange(block, block->next));
  }
};

std::size_t size_index(std::size_t bytes) {
  return static_cast<std::size_t>(std::bit_width((bytes - 1) / smallest_block));
}

} // namespace

void* take_block(std::size_t bytes) {
  const std::size_t index = size_index(bytes);
  if (index >= block_sizes) return ::operator new(bytes);
  FreeLists& lists = free_lists;
  if (FreeBlock* const block = lists.first[index]) {
    lists.first[index] = block->next;
    lists.room[index] += smallest_block << index;
    return block;
  }
  if (!std::exchange(lists.is_set_up, true)) static thread_local const FreeListsOwner owner;
  return ::operator new(smallest_block << index);
}

void give_back_block(void* block, std::size_t bytes) noexcept {
  const std::size_t index = size_index(bytes);
  FreeLists& lists = free_lists;
  if (index >= block_sizes || lists.room[index] == 0) return ::operator delete(block);
  lists.room[index] -= smallest_block << index;
  lists.first[index] = new (block) FreeBlock{lists.first[index]};
}

} // namespace asterism::detail
