#include "src/memory/page_pool.hpp"

#include "src/runtime/launch.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace asterism::detail {
namespace {

constexpr std::size_t most_spare_page_bytes = std::size_t{256} << 20;
constexpr std::size_t least_bytes_on_huge_pages = std::size_t{2} << 20;

Pages take_spare(std::size_t bytes) {
  auto& spare = spare_pages();
  const std::lock_guard lock(spare.mutex);
  const auto found = std::ranges::find(spare.all, bytes, &Pages::bytes);
  if (found == spare.all.end()) return {};
  const Pages pages = *found;
  spare.all.erase(found);
  spare.bytes -= bytes;
  return pages;
}

// Needs the mutex.
void trim(SparePages& spare, std::size_t most_bytes) {
  for (; spare.bytes > most_bytes; spare.all.pop_back()) {
    munmap(spare.all.back().address, spare.all.back().bytes);
    spare.bytes -= spare.all.back().bytes;
  }
}

} // namespace

Pages take_pages(std::size_t bytes, Clearing clearing) {
  const bool is_unpooled = bytes >= least_unpooled_bytes;
  const std::size_t mapped = is_unpooled ? bytes : std::min(std::bit_ceil(bytes), least_unpooled_bytes - 1);
  if (const Pages spare = is_unpooled ? Pages{} : take_spare(mapped); spare.address != nullptr) {
    if (clearing == Clearing::Zeros) std::memset(spare.address, 0, bytes);
    return spare;
  }
  // A rank touches only its part, so the whole may be larger than its machine's memory.
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (is_one_of_several() ? MAP_NORESERVE : 0);
  void* const address = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (address == MAP_FAILED) return {};
  // Only as far as it is used, so that no memory is wasted.
  if (bytes >= least_bytes_on_huge_pages) madvise(address, bytes, MADV_HUGEPAGE);
  return {address, mapped};
}

void give_back_pages(const Pages& pages, bool are_written) {
  if (!are_written || pages.bytes >= least_unpooled_bytes) {
    munmap(pages.address, pages.bytes);
    return;
  }
  auto& spare = spare_pages();
  const std::lock_guard lock(spare.mutex);
  spare.all.push_front(pages);
  spare.bytes += pages.bytes;
  trim(spare, most_spare_page_bytes);
}

void free_spare_pages() {
  auto& spare = spare_pages();
  const std::lock_guard lock(spare.mutex);
  trim(spare, 0);
}

} // namespace asterism::detail
