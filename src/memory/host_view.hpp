// A host view holds all of a container's tiles on the host.
#pragma once

#include "src/memory/storage.hpp"

namespace asterism::detail {

struct ViewTerms {
  Turn turn{};                     // given up once the view is queued
  bool is_partial = false;         // other ranks' bytes cannot come while it is open, so it allows no other use
  std::optional<ByteRange> kept{}; // the memory of all other bytes is freed when it closes
};

// Throws if the view would wait for one of this thread's.
void check_view(Storage& storage, HostAccess access);

// Waits until the host has the tiles, and keeps them there for as long as the pointer lives.
std::shared_ptr<void> open_view(const std::shared_ptr<Storage>& storage, HostAccess access, ViewTerms terms);

} // namespace asterism::detail
