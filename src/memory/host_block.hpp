// The host memory of one container.
#pragma once

#include "src/memory/byte_range.hpp"
#include "src/memory/page_pool.hpp"
#include "src/memory/partial_mapping.hpp"

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>

namespace asterism::detail {

// Every slab starts on such a boundary, so an element's alignment is the same on all memory nodes.
inline constexpr std::size_t slab_alignment = 256;

// A rank's block of a container of all ranks may have only the addresses that map() has asked for.
enum class Mapping { Whole, AsNeeded };

// A large block takes no memory until it is written, so a container that stays on a GPU costs the host nothing.
class HostBlock {
public:
  HostBlock(std::size_t bytes, Clearing clearing, Mapping mapping = Mapping::Whole);
  // The user's memory, as it is. It is never pinned, since it may share its pages.
  HostBlock(std::size_t bytes, const void* data, bool is_read_only)
      : bytes_(bytes), data_(static_cast<std::byte*>(const_cast<void*>(data))), is_read_only_(is_read_only) {}
  HostBlock(const HostBlock&) = delete;
  HostBlock& operator=(const HostBlock&) = delete;
  ~HostBlock();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  [[nodiscard]] bool is_the_users() const { return allocated_bytes_ == 0; }
  // It is then always current, and nothing may be copied into it.
  [[nodiscard]] bool is_read_only() const { return is_read_only_; }
  // Whether it has pages of its own.
  [[nodiscard]] bool is_mapped() const;

  [[nodiscard]] bool is_partial() const { return partial_ != nullptr; }
  // Call one of these before a partial block's bytes are touched. If the system refuses, the second ends the job.
  [[nodiscard]] bool try_to_map(ByteRange bytes);
  void map(ByteRange bytes);

  // Frees the whole pages among those bytes, unless they are pinned. Their contents are then unspecified. A partial
  // block also gives up their addresses, unless those have been asked for since this was decided.
  void discard(ByteRange bytes, PartialMapping::Moment decided);
  // Only the pages with these bytes will go to devices, and so may be pinned. It gives their bytes.
  ByteRange confine(ByteRange bytes);

  // Pinning takes longer than several plain transfers, so only a block that keeps travelling is pinned.
  void before_cuda_transfer(std::size_t bytes);
  void pin();
  void unpin();
  [[nodiscard]] bool is_pinned() const { return pinned_; }
  // A transfer must not cross its ends.
  [[nodiscard]] ByteRange pinned_part() const { return pinned_ ? pinned_part_ : ByteRange{0, 0}; }
  // What pinning should take, or 0 if it is done or impossible.
  [[nodiscard]] double pinning_seconds() const;

  // Its container is gone, and it only waits for tasks to end.
  void abandon(bool stayed_on_host);
  static std::size_t abandoned_bytes();

private:
  std::size_t bytes_;
  std::size_t allocated_bytes_ = 0;
  void* allocation_ = nullptr;
  Pages pages_;
  std::unique_ptr<PartialMapping> partial_;
  std::byte* data_ = nullptr;
  bool is_read_only_ = false;
  std::mutex pinning_;
  ByteRange travelling_{0, bytes_};
  std::atomic<std::size_t> travelling_bytes_ = bytes_;
  ByteRange pinned_part_{0, 0};
  std::atomic<std::size_t> transferred_ = 0;
  std::atomic<bool> pinning_was_tried_ = false;
  std::atomic<bool> pinned_ = false;
  bool abandoned_ = false;
  bool stayed_on_host_ = false;
};

} // namespace asterism::detail
