#include "src/memory/headroom.hpp"

#include <atomic>
#include <new>
#include <sys/mman.h>

namespace asterism::detail {
namespace {

constexpr std::size_t bookkeeping_bytes = std::size_t{1} << 10;
constexpr std::size_t bytes_between_probes = std::size_t{2} << 20;
constexpr std::size_t headroom_bytes = std::size_t{16} << 20;

// The system is asked first, since a large block from malloc changes how that serves later ones.
void probe_headroom() {
  void* const block = mmap(nullptr, headroom_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block != MAP_FAILED) munmap(block, headroom_bytes);
  else ::operator delete(::operator new(headroom_bytes));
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
