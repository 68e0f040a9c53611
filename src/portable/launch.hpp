#pragma once

#include "src/memory/location.hpp"

#include <asterism/detail/call.hpp>

#include <span>

namespace asterism::detail::portable {

// What a kernel of fused calls needs beyond the launch of the last one.
struct FusedLaunch {
  struct Member {
    const Call& call;
    const Body& body;
    void* const* data; // as in a Piece
  };

  const Grid& grid;
  std::span<const Member> members;
};

// What one task gives to kernels that were built from source.
struct Launch {
  const Call& call; // as a signature has it
  Body& body;
  Pass pass;
  Piece piece;
  std::span<const Location> locations; // of the arguments, or of the buffers of fused calls
  gpu::Variant variant;
  const FusedLaunch* fused = nullptr;
};

} // namespace asterism::detail::portable
