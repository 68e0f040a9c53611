#include "src/memory/partial_mapping.hpp"

#include <asterism/codelets/common/grid.hpp>

#include <sys/mman.h>
#include <sys/resource.h>

#include <atomic>
#include <map>
#include <new>

namespace asterism::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;
// With `ulimit -s unlimited` Linux maps from 0x2AAB or 0x1555 times 2^32 on, and a program itself lies at 0x5555.
constexpr ByteRange region{0x3800'0000'0000, 0x5400'0000'0000};

constinit std::atomic<PartialMapping::Moment> latest_request = 0;

struct SetAside {
  std::mutex mutex;
  std::map<std::uintptr_t, std::size_t> bytes_at;
};

SetAside& set_aside() {
  static SetAside& all = *new SetAside; // static containers may end very late
  return all;
}

std::byte* at_address(std::uintptr_t address) {
  return reinterpret_cast<std::byte*>(address); // NOLINT(performance-no-int-to-ptr)
}

// An older Linux takes the address for a hint.
bool map_at(std::byte* address, std::size_t bytes) {
  void* const mapped = mmap(address, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (mapped != address && mapped != MAP_FAILED) munmap(mapped, bytes);
  return mapped == address;
}

std::byte* find_room(std::size_t bytes) {
  SetAside& all = set_aside();
  const std::lock_guard lock(all.mutex);
  std::uintptr_t start = region.first;
  for (const auto& [address, taken] : all.bytes_at) {
    if (address - start >= bytes) break;
    start = address + taken;
  }
  if (region.last - start < bytes) throw std::bad_alloc();
  all.bytes_at.emplace(start, bytes);
  return at_address(start);
}

} // namespace

PartialMapping::Moment PartialMapping::now() { return latest_request; }

bool PartialMapping::is_needed() {
  static const bool has_the_region =
      map_at(at_address(region.last), huge_page) && munmap(at_address(region.last), huge_page) == 0;
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && has_the_region;
}

PartialMapping::PartialMapping(std::size_t bytes)
    : asked_for_(divide_up(std::min(bytes, region.size() + 1), huge_page)),
      address_(find_room(asked_for_.size() * huge_page)) {}

PartialMapping::~PartialMapping() {
  munmap(address_, asked_for_.size() * huge_page);
  const std::lock_guard lock(set_aside().mutex);
  set_aside().bytes_at.erase(reinterpret_cast<std::uintptr_t>(address_));
}

bool PartialMapping::map(ByteRange bytes) {
  const std::lock_guard lock(mutex_);
  const Moment moment = ++latest_request;
  const std::size_t end = std::min(divide_up(bytes.last, huge_page), asked_for_.size());
  for (std::size_t page = bytes.first / huge_page; page < end;) {
    std::size_t last = page + 1;
    if (asked_for_[page] == 0) {
      while (last < end && asked_for_[last] == 0) ++last;
      if (!map_at(address_ + page * huge_page, (last - page) * huge_page)) return false;
      madvise(address_ + page * huge_page, (last - page) * huge_page, MADV_HUGEPAGE);
    }
    for (; page < last; ++page) asked_for_[page] = moment;
  }
  return true;
}

void PartialMapping::unmap(ByteRange bytes, Moment since) {
  const std::lock_guard lock(mutex_);
  for (std::size_t page = divide_up(bytes.first, huge_page); page < bytes.last / huge_page; ++page) {
    if (asked_for_[page] == 0 || asked_for_[page] > since) continue;
    munmap(address_ + page * huge_page, huge_page);
    asked_for_[page] = 0;
  }
}

} // namespace asterism::detail
