#include "src/memory/tiling.hpp"

#include "src/memory/retile.hpp"

#include <algorithm>
#include <utility>

namespace asterism::detail {
namespace {

// A boundary outlasts this many calls that do not want it, so that calls with different cuts can take turns.
constexpr std::uint64_t idle_uses = 8;
// A kernel may load a little past what it needs, and the next call may have halos.
constexpr std::size_t least_margin = std::size_t{256} << 10;
constexpr std::size_t margins_in_a_room = 32;

} // namespace

std::span<Tile* const> covering(std::span<Tile* const> tiles, std::size_t first_byte, std::size_t last_byte) {
  return {std::ranges::upper_bound(tiles, first_byte, {}, &Tile::last_byte),
          std::ranges::lower_bound(tiles, last_byte, {}, &Tile::first_byte)};
}

void Tiling::drop() {
  for (const Tile* tile : std::exchange(tiles_, {})) tile->unregister_later();
}

bool Tiling::must_change_for(const TilingRequest& request) const {
  return tiles_.empty() || request.windows != windows_ || room_has_changed_ ||
         (windows_ == Windows::PerTile && request.boundaries != boundaries());
}

void Tiling::arrange(const TilingRequest& request) {
  ++uses_;
  if (tiles_.size() == 1 && request.boundaries.size() == 2 && request.windows == windows_ && !room_has_changed_) return;
  if (must_change_for(request)) rebuild(request.boundaries, request.windows);
  else if (windows_ == Windows::One) adjust(boundaries_to_keep(request));
}

void Tiling::cut_at(std::vector<std::size_t> wanted) {
  std::ranges::sort(wanted);
  for (Tile* tile : tiles_)
    if (std::ranges::binary_search(wanted, tile->first_byte)) tile->start_needed_at = uses_;
  std::ranges::copy(boundaries(), std::back_inserter(wanted));
  wanted.push_back(host_->size());
  wanted = with_room(std::move(wanted), windows_);
  if (tiles_.empty() || room_has_changed_ || (windows_ == Windows::PerTile && wanted != boundaries()))
    rebuild(wanted, windows_);
  else adjust(wanted);
}

std::size_t Tiling::make_room(ByteRange needed) {
  const auto with_margin = [&](std::size_t margin) {
    return ByteRange{needed.first - std::min(needed.first, margin), std::min(needed.last + margin, host_->size())};
  };
  if (room_ && (needed.size() == 0 || hull_of(*room_, with_margin(least_margin / 2)) == *room_)) return room_->size();
  const ByteRange wanted = with_margin(least_margin + needed.size() / margins_in_a_room);
  const ByteRange before = room_.value_or(ByteRange{0, host_->size()});
  room_ = host_->confine(room_ ? hull_of(*room_, wanted) : wanted);
  room_has_changed_ |= room_ != before;
  return room_->size();
}

void Tiling::leave_devices() { rebuild(boundaries(), windows_); }

void Tiling::dissolve() {
  for (const Tile* tile : tiles_) tile->unregister_now();
  tiles_.clear();
}

std::vector<std::size_t> Tiling::boundaries() const {
  std::vector<std::size_t> all{0};
  for (const Tile* tile : tiles_) all.push_back(tile->last_byte);
  return all;
}

// A streamed task sees one window, so no further boundary may cut its tile.
std::vector<std::size_t> Tiling::with_room(std::vector<std::size_t> boundaries, Windows windows) const {
  if (room_ && windows == Windows::One) boundaries.insert(boundaries.end(), {room_->first, room_->last});
  std::ranges::sort(boundaries);
  boundaries.erase(std::ranges::unique(boundaries).begin(), boundaries.end());
  return boundaries;
}

std::vector<std::size_t> Tiling::boundaries_to_keep(const TilingRequest& request) {
  std::vector<std::size_t> kept = request.boundaries;
  for (Tile* tile : tiles_) {
    if (std::ranges::binary_search(request.boundaries, tile->first_byte)) tile->start_needed_at = uses_;
    else if ((!request.exact && uses_ - tile->start_needed_at < idle_uses) ||
             std::ranges::binary_search(request.seams, tile->first_byte))
      kept.push_back(tile->first_byte);
  }
  return with_room(std::move(kept), Windows::One);
}

std::vector<Tile*> Tiling::make_tiles(std::span<const std::size_t> boundaries,
                                      const std::shared_ptr<Window>& shared) const {
  std::vector<Tile*> made;
  for (std::size_t index = 0; index + 1 < boundaries.size(); ++index) {
    const std::size_t first = boundaries[index];
    const std::size_t last = boundaries[index + 1];
    const bool shares = shared && (!room_ || hull_of(*room_, {first, last}) == *room_);
    made.push_back(Tile::make(shares ? shared : std::make_shared<Window>(host_, first, last), first, last));
    made.back()->start_needed_at = uses_;
  }
  return made;
}

void Tiling::rebuild(std::span<const std::size_t> boundaries, Windows windows) {
  const ByteRange room = room_.value_or(ByteRange{0, host_->size()});
  std::vector<Tile*> made =
      make_tiles(with_room({boundaries.begin(), boundaries.end()}, windows),
                 windows == Windows::One ? std::make_shared<Window>(host_, room.first, room.last) : nullptr);
  room_has_changed_ = false;
  if (!tiles_.empty()) retile(tiles_, made, Handover::OnHost);
  tiles_ = std::move(made);
  windows_ = windows;
}

// Replaces each stretch between two boundaries that stay on its own, so that it can stay on the node where it is.
void Tiling::adjust(std::span<const std::size_t> boundaries) {
  if (std::ranges::equal(tiles_, boundaries.subspan(1), {}, &Tile::last_byte)) return;
  std::vector<Tile*> adjusted;
  auto stretch_tiles = tiles_.begin();
  auto stretch_start = boundaries.begin();
  for (auto tile = tiles_.begin(); tile != tiles_.end(); ++tile) {
    const auto stretch_end = std::lower_bound(stretch_start, boundaries.end(), (*tile)->last_byte);
    if (*stretch_end != (*tile)->last_byte) continue;
    if (tile == stretch_tiles && stretch_end == stretch_start + 1) {
      adjusted.push_back(*tile);
    } else {
      const std::vector<Tile*> made = make_tiles({stretch_start, stretch_end + 1}, (*tile)->window);
      made.front()->start_needed_at = (*stretch_tiles)->start_needed_at;
      retile({stretch_tiles, tile + 1}, made, Handover::WhereTheDataIs);
      adjusted.insert(adjusted.end(), made.begin(), made.end());
    }
    stretch_tiles = tile + 1;
    stretch_start = stretch_end;
  }
  tiles_ = std::move(adjusted);
}

} // namespace asterism::detail
