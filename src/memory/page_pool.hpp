// Pages for host blocks. Some that come back are kept, since faulting pages in takes several times as long as
// clearing them, and threads wait for each other to do it.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>

namespace asterism::detail {

// From here on nearly all pages are huge, and so quick to fault in again.
inline constexpr std::size_t least_unpooled_bytes = std::size_t{16} << 20;

enum class Clearing { Zeros, None };

struct Pages {
  void* address = nullptr; // null if the system has none
  std::size_t bytes = 0;
};

struct SparePages {
  std::mutex mutex;
  std::deque<Pages> all; // newest first, since those may still be in a cache
  std::size_t bytes = 0;
};

SparePages& spare_pages();

// At least that many bytes. Fresh pages take no memory until they are written.
Pages take_pages(std::size_t bytes, Clearing clearing);
// Only pages that have been written are worth keeping.
void give_back_pages(const Pages& pages, bool are_written);
void free_spare_pages();

} // namespace asterism::detail
