// Replaces tiles by others over the same bytes, in order with the calls around it, and without a copy.
#pragma once

#include "src/memory/tile.hpp"

#include <span>

namespace asterism::detail {

enum class Handover {
  WhereTheDataIs, // old and new tiles share a window, so any node will do
  OnHost,         // all windows share the host block
};

// Returns at once. The old tiles are unregistered afterwards.
void retile(std::span<Tile* const> old_tiles, std::span<Tile* const> new_tiles, Handover handover);

} // namespace asterism::detail
