#include "src/memory/headroom.hpp"

#include <atomic>
#include <malloc.h>
#include <new>
#include <sys/mman.h>

namespace asterism::detail {
namespace {

constexpr std::size_t bookkeeping_bytes = std::size_t{1} << 10;
constexpr std::size_t bytes_between_probes = std::size_t{256} << 10;
// At any time malloc may take 64 MB for a thread's arena. A thread for which it finds no room takes a page for each
// small block, and a batch makes thousands.
constexpr std::size_t headroom_bytes = std::size_t{96} << 20;

// malloc would be the wrong one to ask, since it may answer from an arena that the other threads cannot use.
bool has_headroom() {
  void* const block = mmap(nullptr, headroom_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block != MAP_FAILED && munmap(block, headroom_bytes) == 0;
}

void probe_headroom() {
  if (has_headroom()) return;
  malloc_trim(0);
  if (!has_headroom()) throw std::bad_alloc();
}

} // namespace

void check_headroom_after(std::size_t container_bytes) {
  static constinit std::atomic<std::size_t> bytes_since_probe = 0;
  bytes_since_probe += container_bytes + bookkeeping_bytes;
  if (bytes_since_probe < bytes_between_probes) return;
  probe_headroom();
  bytes_since_probe = 0;
}

} // namespace asterism::detail
