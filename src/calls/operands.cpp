#include "src/calls/operands.hpp"

#include <algorithm>
#include <numeric>

namespace asterism::detail {
namespace {

using Extent = Need::Extent;

// A function may read one element of a whole container, or all. This is the most that the planner assumes.
constexpr std::size_t most_work_for_whole = 256;
// When every task names every tile, one tile is much cheaper, even though the next writer must cut it again.
constexpr std::size_t most_tasks_on_many_tiles = 8;

Need need_of(ArgumentKind kind, const Argument& argument) {
  const Layout& layout = argument.layout;
  switch (kind) {
  case ArgumentKind::Whole: return {Extent::All};
  case ArgumentKind::Rows: return {.extent = Extent::Rows, .row_length = layout.extent[1]};
  case ArgumentKind::Region:
    return {Extent::Halo, static_cast<std::size_t>(layout.radius[0]), layout.edge[0] == ast_cyclic};
  default: return {};
  }
}

std::size_t work_of(ArgumentKind kind, const Argument& argument) {
  switch (kind) {
  case ArgumentKind::Whole: return std::min(argument.shape.size(), most_work_for_whole);
  case ArgumentKind::Rows: return argument.shape.extent[1];
  case ArgumentKind::Region:
    return std::accumulate(std::begin(argument.layout.radius), std::end(argument.layout.radius), std::size_t{0});
  default: return 0;
  }
}

} // namespace

bool Operand::streams() const {
  return std::ranges::all_of(needs,
                             [](const Need& need) { return need.extent != Extent::All && need.halo_planes == 0; });
}

Operands::Operands(const Call& call, const Geometry& geometry) {
  workload_.elements = geometry.shape.size();
  workload_.plane = workload_.elements == 0 ? 1 : workload_.elements / geometry.shape.extent[0];
  workload_.whole_planes = geometry.has_regions;
  // Thicker tasks follow the number of workers, which a reduction's rounding must not.
  workload_.halo_planes = has_output(call) ? geometry.grid.margin[0] : 0;
  if (workload_.elements == 0) return;
  if (call.output.storage) {
    of_output_ = add(call.output.storage, {});
    operands_[of_output_].written = true;
    operands_[of_output_].read = geometry.skips_border;
  }
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Argument& argument = call.arguments[index];
    const ArgumentKind kind = call.recipe->arguments[index].kind;
    workload_.work_per_element += work_of(kind, argument);
    of_arguments_.push_back(argument.storage ? add(argument.storage, need_of(kind, argument)) : none);
    if (argument.storage) operands_[of_arguments_.back()].read = true;
  }
}

std::size_t Operands::add(const std::shared_ptr<Storage>& storage, const Need& need) {
  auto operand = std::ranges::find(operands_, storage, &Operand::storage);
  if (operand == operands_.end()) operand = operands_.insert(operand, {storage, {}});
  operand->needs.push_back(need);
  return static_cast<std::size_t>(operand - operands_.begin());
}

void Operands::add_ranges(const Operand& operand, const Need& need, std::size_t first, std::size_t last,
                          std::vector<ByteRange>& ranges) const {
  const auto add_units = [&](std::size_t from, std::size_t to, std::size_t unit) {
    const std::size_t unit_bytes = unit * operand.storage->element_bytes();
    ranges.push_back({from * unit_bytes, to * unit_bytes});
  };
  const std::size_t plane = workload_.plane;
  const std::size_t planes = workload_.elements / plane;
  const std::size_t top = first / plane;
  const std::size_t bottom = divide_up(last, plane);
  const std::size_t halo = std::min(need.halo_planes, planes);
  switch (need.extent) {
  case Extent::Own: return add_units(first, last, 1);
  case Extent::All: return add_units(0, operand.storage->elements(), 1);
  case Extent::Rows: return add_units(top, bottom, need.row_length);
  case Extent::Halo:
    // A duplicated or reflected plane is never farther away than the halo. A cyclic one is at the other end.
    add_units(top - std::min(top, halo), std::min(bottom + halo, planes), plane);
    if (need.wraps && halo > top) add_units(planes - (halo - top), planes, plane);
    if (need.wraps && bottom + halo > planes) add_units(0, bottom + halo - planes, plane);
  }
}

TilingRequest Operands::tiling_for(const Operand& operand, const Cut& cut, bool thin_halos, bool streaming) const {
  std::vector<ByteRange> ranges{{0, operand.storage->bytes()}};
  for (Need need : operand.needs) {
    for (std::size_t task = 0; task + 1 < cut.size(); ++task) {
      if (thin_halos && need.halo_planes > 0 && cut.size() > 2)
        add_ranges(operand, need, cut[task], cut[task + 1], ranges);
      add_ranges(operand, need.extent == Extent::Halo ? Need{} : need, cut[task], cut[task + 1], ranges);
    }
  }
  TilingRequest request;
  for (const ByteRange& range : ranges) request.boundaries.insert(request.boundaries.end(), {range.first, range.last});
  if (streaming && operand.streams()) request.windows = Windows::PerTile;
  const bool all_read_all =
      std::ranges::any_of(operand.needs, [](const Need& need) { return need.extent == Extent::All; });
  if (all_read_all) {
    request.boundaries.resize(2);
    request.exact = cut.size() > most_tasks_on_many_tiles + 1;
  }
  std::ranges::sort(request.boundaries);
  request.boundaries.erase(std::ranges::unique(request.boundaries).begin(), request.boundaries.end());
  return request;
}

void Operands::list_tiles(const Operand& operand, std::size_t first, std::size_t last, starpu_data_access_mode mode,
                          std::vector<TileUse>& uses) const {
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) add_ranges(operand, need, first, last, ranges);
  std::ranges::sort(ranges, {}, &ByteRange::first);
  std::size_t listed_up_to = 0;
  for (const ByteRange& range : ranges) {
    if (range.last <= listed_up_to) continue;
    for (Tile* tile : operand.storage->tiling().covering(std::max(range.first, listed_up_to), range.last)) {
      uses.push_back({tile, mode});
      listed_up_to = tile->last_byte;
    }
  }
}

} // namespace asterism::detail
