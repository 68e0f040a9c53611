// Passes bytes from tiles to others over the same memory, in order with the calls around it, and without a copy.
#pragma once

#include "src/memory/tile.hpp"

#include <span>
#include <vector>

namespace asterism::detail {

enum class Handover {
  WhereTheDataIs, // old and new tiles share a window, so any node will do
  OnHost,         // all windows share the host block
};

// Returns at once. The old tiles are unregistered afterwards.
void retile(std::span<Tile* const> old_tiles, std::span<Tile* const> new_tiles, Handover handover);

// A read-only tile over bytes that other tiles hold, with a window of its own. A streamed stencil reads its band and
// halos through one. Tasks may name it for as long as this exists.
class Loan {
public:
  Loan(std::span<Tile* const> tiles, std::size_t first_byte, std::size_t last_byte);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

  [[nodiscard]] Tile* tile() const { return tile_; }

private:
  std::vector<Tile*> lenders_;
  Tile* tile_;
};

} // namespace asterism::detail
