#pragma once

#include "src/memory/tile.hpp"

#include <asterism/detail/call.hpp>

#include <span>

namespace asterism::detail::portable {

// What one task gives to kernels that were built from source.
struct Launch {
  const Call& call; // as a signature has it
  Body& body;
  Pass pass;
  Piece piece;
  std::span<const Location> locations; // of the arguments
  gpu::Variant variant;
};

} // namespace asterism::detail::portable
