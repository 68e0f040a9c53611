// The splitter: which bytes of which containers a range of a call needs.
#pragma once

#include "schedulers/cuts.hpp"
#include "src/memory/handles.hpp"
#include "src/memory/storage.hpp"
#include "src/record/check.hpp"

namespace asterism::detail {

// Below this, giving a slice its own tile costs more than moving all of its container.
inline constexpr std::size_t least_bytes_to_cut_around = std::size_t{256} << 10;

// How one argument, or the output, follows the call's index space.
struct Need {
  enum class Extent { Own, Rows, Halo, Entries, All };

  Extent extent;
  ByteRange bytes;      // that it covers
  std::size_t unit = 0; // the bytes from one position to the next, or one plane to the next unless it is Own
  std::size_t halo_planes = 0;
  bool wraps = false;
  std::size_t overlap = 0; // the bytes by which a pool's windows reach into the next unit
  bool backwards = false;
  bool is_dense = true;           // its units have no gaps
  bool through_lines = false;     // it follows the positions of a fold's lines, rather than the results
  const RowTable* rows = nullptr; // whose entries it follows
  bool by_columns = false;        // it is whole, but read only at the columns of the call's entries
  std::size_t planes_around = 0;  // that Edge::Surrounding adds to each end of `bytes`
  std::size_t plane_bytes = 0;    // by which it moves on for a plane of the call, if it rises evenly with those
  bool is_of_a_block = false;
  bool read = false; // or written only in part
  bool written = false;
};

// A container of the call. It is here once, however many arguments name it: StarPU must not see a tile twice.
struct Operand {
  std::shared_ptr<Storage> storage; // null in a signature
  std::size_t bytes = 0;
  std::size_t element_bytes = 0;
  bool is_spread = false;         // over ranks
  std::size_t room_bytes = bytes; // that it takes on a device
  std::vector<Need> needs{};
  bool read = false; // or written only in part
  bool is_input = false;
  bool written = false;
  bool is_shared = false;         // tasks write anywhere in it
  bool waits_for_carries = false; // the output of a scan
  bool may_stream = true;

  // These are set when the tiles are arranged.
  std::vector<Tile*> tiles{};
  bool streams = false;

  [[nodiscard]] starpu_data_access_mode mode_in(Pass pass) const;
  [[nodiscard]] bool is_needed_whole() const;
  // The most that one of its needs covers.
  [[nodiscard]] std::size_t covered_bytes() const;
  // Parts that lie some planes apart count as halos of each other.
  [[nodiscard]] std::size_t halo_planes() const;
  // Whether each task needs one stretch of it, so that it can pass through a small device.
  [[nodiscard]] bool can_stream(bool with_halos) const;
  // Each task reads it through a Loan, since its halos lie in other windows.
  [[nodiscard]] bool is_borrowed() const { return streams && halo_planes() > 0; }
};

class Operands {
public:
  static constexpr std::size_t none = SIZE_MAX;

  Operands(const Call& call, const Geometry& geometry);

  [[nodiscard]] const std::vector<Operand>& all() const { return operands_; }
  [[nodiscard]] std::vector<Operand>& all() { return operands_; }
  // For each argument an index into all(), or `none`.
  [[nodiscard]] const std::vector<std::size_t>& of_arguments() const { return of_arguments_; }

  [[nodiscard]] const Workload& workload() const { return workload_; }
  // Whether tasks that are cut within a plane would need some of the same bytes.
  [[nodiscard]] bool share_planes() const;
  [[nodiscard]] const Places& places() const { return places_; }
  [[nodiscard]] double depth() const { return depth_; }

  // How CPUs write its output if that is too large for the cache.
  [[nodiscard]] cpu::Traffic traffic_past_the_cache() const;

  // At `borders`, which are among the cut's places, halos get tiles of their own and so travel without their bands.
  [[nodiscard]] TilingRequest tiling_for(const Operand& operand, const Cut& cut, const Cut& borders) const;

  // From the first to the last byte that the elements [first, last) of the call need: without the halos, and with.
  [[nodiscard]] ByteRange share_of(const Operand& operand, std::size_t first, std::size_t last) const;
  [[nodiscard]] ByteRange reach_of(const Operand& operand, std::size_t first, std::size_t last) const;

  // Nothing unless the call goes through it in order.
  [[nodiscard]] std::optional<Stride> stride_of(const Operand& operand) const;

  [[nodiscard]] std::vector<ByteRange> ranges_of(const Need& need, std::size_t first, std::size_t last) const;
  // All else that those ranges depend on, unless the call is on sparse rows.
  [[nodiscard]] std::vector<std::size_t> key_of_ranges(const Need& need) const;
  // The first byte that an element needs, without its halo.
  [[nodiscard]] std::size_t start_of(const Need& need, std::size_t element) const;

  // Appends the tiles that the elements [first, last) of the call need.
  void list_tiles(const Operand& operand, std::size_t first, std::size_t last, starpu_data_access_mode mode,
                  std::vector<TileUse>& uses) const;

private:
  [[nodiscard]] Need need_of(const Call& call, std::size_t index) const;
  std::size_t add(const std::shared_ptr<Storage>& storage, const Need& need);
  void add_ranges(const Need& need, std::size_t first, std::size_t last, std::vector<ByteRange>& ranges) const;

  std::vector<Operand> operands_;

  std::vector<std::size_t> of_arguments_;
  Places places_;
  bool is_share_;
  Workload workload_;
  double depth_ = 1;
  std::size_t positions_;
  std::size_t plane_of_positions_;
  std::size_t positions_of_a_group_; // of interleaved lines, or 0 in any other call
  std::size_t lines_of_a_group_;
};

} // namespace asterism::detail
