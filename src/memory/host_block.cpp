#include "src/memory/host_block.hpp"

#include "src/cuda/backend.hpp"
#include "src/runtime/world.hpp"

#include <asterism/codelets/common/grid.hpp>
#include <asterism/error.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <string>

namespace asterism::detail {
namespace {

constexpr std::size_t least_mapped_bytes = std::size_t{256} << 10;

// It takes in the stagger, and the little that a kernel may load past what it needs.
constexpr std::size_t mapped_margin = std::size_t{256} << 10;

constexpr std::size_t trips_before_pinning = 2;

constexpr double least_pinning_seconds = 0.5e-3;

// As last measured. Machines differ by a factor of twenty.
constinit std::atomic<double> pinning_seconds_a_byte = 0.1e-9;
constinit std::atomic<std::size_t> all_abandoned_bytes = 0;

// Arrays that start at the same place in a page compete for the same cache sets, and their loads wait for stores.
std::size_t next_stagger() {
  static constinit std::atomic<std::size_t> count = 0;
  return count++ % 16 * 5 * slab_alignment;
}

std::size_t page_bytes() { return static_cast<std::size_t>(getpagesize()); }

} // namespace

HostBlock::HostBlock(std::size_t bytes, Clearing clearing, Mapping mapping) : bytes_(bytes) {
  std::size_t stagger = 0;
  if (bytes >= least_mapped_bytes) {
    stagger = next_stagger();
    allocated_bytes_ = bytes + stagger;
    if (mapping == Mapping::AsNeeded && bytes >= least_unpooled_bytes && PartialMapping::is_needed())
      partial_ = std::make_unique<PartialMapping>(allocated_bytes_);
    else pages_ = take_pages(allocated_bytes_, clearing);
    allocation_ = partial_ ? partial_->address() : pages_.address;
  } else {
    constexpr std::size_t cache_line = 64;
    const std::size_t alignment = std::clamp(std::bit_ceil(bytes), cache_line, slab_alignment);
    allocated_bytes_ = round_up(bytes, alignment);
    allocation_ = std::aligned_alloc(alignment, allocated_bytes_);
    if (allocation_ != nullptr) std::memset(allocation_, 0, allocated_bytes_);
  }
  if (allocation_ == nullptr) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(allocation_) + stagger;
}

HostBlock::~HostBlock() {
  unpin();
  if (!is_mapped()) std::free(allocation_);
  else if (!partial_) give_back_pages(pages_, stayed_on_host_);
  if (abandoned_) all_abandoned_bytes -= bytes_;
}

bool HostBlock::is_mapped() const { return bytes_ >= least_mapped_bytes && !is_the_users(); }

bool HostBlock::try_to_map(ByteRange bytes) {
  if (!partial_ || bytes.size() == 0) return true;
  const ByteRange wider{bytes.first - std::min(bytes.first, mapped_margin), bytes.last + mapped_margin};
  if (partial_->map(wider)) return true;
  free_spare_pages();
  return partial_->map(wider);
}

void HostBlock::map(ByteRange bytes) {
  if (try_to_map(bytes)) return;
  end_program("it needs " + std::to_string(bytes.size()) + " bytes of a container of " + std::to_string(bytes_) +
              ", which its limit on address space (ulimit -v) does not allow");
}

void HostBlock::discard(ByteRange bytes, PartialMapping::Moment decided) {
  const std::lock_guard lock(pinning_);
  if (!is_mapped() || pinned_) return;
  const auto stagger = static_cast<std::size_t>(data_ - static_cast<std::byte*>(allocation_));
  const std::size_t first = round_up(stagger + bytes.first, page_bytes());
  const std::size_t last = (stagger + bytes.last) / page_bytes() * page_bytes();
  if (first < last) madvise(static_cast<std::byte*>(allocation_) + first, last - first, MADV_DONTNEED);
  if (partial_ && bytes.size() > 2 * mapped_margin)
    partial_->unmap({bytes.first + mapped_margin, bytes.last - mapped_margin}, decided);
}

ByteRange HostBlock::confine(ByteRange bytes) {
  const std::lock_guard lock(pinning_);
  const std::size_t stagger = reinterpret_cast<std::uintptr_t>(data_) % page_bytes();
  travelling_ = {std::max((stagger + bytes.first) / page_bytes() * page_bytes(), stagger) - stagger,
                 std::min(round_up(stagger + bytes.last, page_bytes()) - stagger, bytes_)};
  travelling_bytes_ = travelling_.size();
  return travelling_;
}

void HostBlock::before_cuda_transfer(std::size_t bytes) {
  if (transferred_.fetch_add(bytes) + bytes > trips_before_pinning * travelling_bytes_) pin();
}

// A small block shares its pages with other allocations. If pinning fails, transfers still work, more slowly.
void HostBlock::pin() {
  if (!is_mapped() || pinning_was_tried_.exchange(true)) return;
  const std::lock_guard lock(pinning_);
  const std::size_t bytes = travelling_.size();
  const auto began = std::chrono::steady_clock::now();
  pinned_part_ = travelling_;
  if (!try_to_map(pinned_part_)) return;
  pinned_ = cuda::pin(data_ + pinned_part_.first, bytes);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  if (pinned_ && bytes >= least_unpooled_bytes) pinning_seconds_a_byte = taken.count() / static_cast<double>(bytes);
}

double HostBlock::pinning_seconds() const {
  if (!is_mapped() || pinning_was_tried_) return 0;
  return least_pinning_seconds + static_cast<double>(travelling_bytes_) * pinning_seconds_a_byte;
}

void HostBlock::unpin() {
  if (pinned_.exchange(false)) cuda::unpin(data_ + pinned_part_.first);
}

void HostBlock::abandon(bool stayed_on_host) {
  stayed_on_host_ = stayed_on_host;
  abandoned_ = true;
  all_abandoned_bytes += bytes_;
}

std::size_t HostBlock::abandoned_bytes() { return all_abandoned_bytes; }

} // namespace asterism::detail
