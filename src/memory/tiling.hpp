// The row of tiles of one container. It follows the cuts of the calls: one tile for a lone GPU, many for CPUs, and thin
// ones where a halo crosses between devices.
#pragma once

#include "src/memory/tile.hpp"

#include <optional>
#include <span>
#include <vector>

namespace asterism::detail {

enum class Windows {
  One,     // a kernel may read any of the container
  PerTile, // a device holds only the tiles that it works on, so the container may be larger than its memory
};

struct TilingRequest {
  std::vector<std::size_t> boundaries; // in bytes, rising, with both ends
  Windows windows = Windows::One;
  bool exact = false;               // drop other boundaries now, rather than after some calls without a use for them
  std::vector<std::size_t> seams{}; // between bytes that are in different memories, which a merge would move
};

// Those of a row of tiles that hold any of the bytes.
std::span<Tile* const> covering(std::span<Tile* const> tiles, std::size_t first_byte, std::size_t last_byte);

// Use it under the submission mutex.
class Tiling {
public:
  explicit Tiling(std::shared_ptr<HostBlock> host) : host_(std::move(host)) {}
  Tiling(const Tiling&) = delete;
  Tiling& operator=(const Tiling&) = delete;
  ~Tiling() { drop(); }

  // Whether a kernel would be wrong, rather than slow, without arrange().
  [[nodiscard]] bool must_change_for(const TilingRequest& request) const;
  void arrange(const TilingRequest& request);
  // Adds those boundaries, and drops none.
  void cut_at(std::vector<std::size_t> wanted);
  // From the first call on, slabs on devices hold only the bytes that have been asked for, and a margin. It gives their
  // number.
  std::size_t make_room(ByteRange needed);
  // Frees the slabs on devices, once the calls so far have ended.
  void leave_devices();
  // Waits for the calls so far, and leaves the contents in the host block.
  void dissolve();
  // Does not wait. Any contents that only a device has are lost.
  void drop();

  [[nodiscard]] std::span<Tile* const> tiles() const { return tiles_; }

private:
  [[nodiscard]] std::vector<std::size_t> boundaries() const;
  [[nodiscard]] std::vector<std::size_t> with_room(std::vector<std::size_t> boundaries, Windows windows) const;
  [[nodiscard]] std::vector<std::size_t> boundaries_to_keep(const TilingRequest& request);
  [[nodiscard]] std::vector<Tile*> make_tiles(std::span<const std::size_t> boundaries,
                                              const std::shared_ptr<Window>& shared) const;
  void rebuild(std::span<const std::size_t> boundaries, Windows windows);
  void adjust(std::span<const std::size_t> boundaries);

  std::shared_ptr<HostBlock> host_;
  std::vector<Tile*> tiles_;
  Windows windows_ = Windows::One;
  std::uint64_t uses_ = 0;
  std::optional<ByteRange> room_;
  bool room_has_changed_ = false;
};

} // namespace asterism::detail
