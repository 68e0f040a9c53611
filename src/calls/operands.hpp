// The splitter: which bytes of which containers a range of a call needs.
#pragma once

#include "schedulers/planner.hpp"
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
  std::vector<Need> needs;
  bool read = false;
  bool written = false;

  // Whether tasks need separate parts of it, so that it can stream through a small device.
  [[nodiscard]] bool streams() const;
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

  [[nodiscard]] Workload workload() const { return workload_; }

  // With `thin_halos`, a halo gets a tile of its own, so that it can travel without the band that it is part of.
  [[nodiscard]] TilingRequest tiling_for(const Operand& operand, const Cut& cut, bool thin_halos, bool streaming) const;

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
};

} // namespace asterism::detail
