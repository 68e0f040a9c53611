// The splitter: which bytes of which containers a range of a call needs.
#pragma once

#include "schedulers/cuts.hpp"
#include "src/calls/check.hpp"
#include "src/memory/handles.hpp"
#include "src/memory/storage.hpp"

namespace asterism::detail {

struct ByteRange {
  std::size_t first, last;
};

// How one argument, or the output, follows the call's index space.
struct Need {
  enum class Extent { Own, Rows, Halo, All };

  Extent extent = Extent::Own;
  std::size_t halo_planes = 0;
  bool wraps = false;
  std::size_t row_length = 0;
};

// A container of the call. It is here once, however many arguments name it: StarPU must not see a tile twice.
struct Operand {
  std::shared_ptr<Storage> storage;
  std::size_t bytes = 0;
  std::size_t element_bytes = 0;
  std::vector<Need> needs{};
  bool read = false;
  bool written = false;

  // These are set when the tiles are arranged.
  std::vector<Tile*> tiles{};
  bool streams = false;

  [[nodiscard]] starpu_data_access_mode mode_in(Pass pass) const;
  [[nodiscard]] bool is_needed_whole() const;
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
  // Indices into all(), or `none`.
  [[nodiscard]] std::size_t of_output() const { return of_output_; }
  [[nodiscard]] const std::vector<std::size_t>& of_arguments() const { return of_arguments_; }

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] double depth() const { return depth_; }

  // At `borders`, which are among the cut's places, halos get tiles of their own and so travel without their bands.
  [[nodiscard]] TilingRequest tiling_for(const Operand& operand, const Cut& cut, const Cut& borders) const;

  // From the first to the last byte that the elements [first, last) of the call need: without the halos, and with.
  [[nodiscard]] ByteRange share_of(const Operand& operand, std::size_t first, std::size_t last) const;
  [[nodiscard]] ByteRange reach_of(const Operand& operand, std::size_t first, std::size_t last) const;

  // Appends the tiles that the elements [first, last) of the call need.
  void list_tiles(const Operand& operand, std::size_t first, std::size_t last, starpu_data_access_mode mode,
                  std::vector<TileUse>& uses) const;

private:
  std::size_t add(const std::shared_ptr<Storage>& storage, const Need& need);
  void add_ranges(const Operand& operand, const Need& need, std::size_t first, std::size_t last,
                  std::vector<ByteRange>& ranges) const;

  std::vector<Operand> operands_;
  std::size_t of_output_ = none;
  std::vector<std::size_t> of_arguments_;
  Workload workload_;
  double depth_ = 1;
};

} // namespace asterism::detail
