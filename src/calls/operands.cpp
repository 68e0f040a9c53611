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

// How many elements the function can reach through it.
double depth_of(ArgumentKind kind, const Argument& argument) {
  const auto widen = [](double cells, int radius) { return cells * (2.0 * radius + 1); };
  switch (kind) {
  case ArgumentKind::Whole: return static_cast<double>(argument.shape.size());
  case ArgumentKind::Rows: return static_cast<double>(argument.shape.extent[1]);
  case ArgumentKind::Region:
    return std::accumulate(std::begin(argument.layout.radius), std::end(argument.layout.radius), 1.0, widen);
  default: return 0;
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

bool is_users(const FunctionInfo& function) {
  return function.kind == FunctionKind::Portable || function.kind == FunctionKind::Lambda ||
         function.kind == FunctionKind::Plain;
}

Need without_halo(const Need& need) { return need.extent == Extent::Halo ? Need{} : need; }

ByteRange hull_of(const std::vector<ByteRange>& ranges) {
  return {std::ranges::min(ranges, {}, &ByteRange::first).first, std::ranges::max(ranges, {}, &ByteRange::last).last};
}

} // namespace

starpu_data_access_mode Operand::mode_in(Pass pass) const {
  if (pass == Pass::Fold || !written) return read ? STARPU_R : STARPU_NONE;
  return read ? STARPU_RW : STARPU_W;
}

bool Operand::is_needed_whole() const { return std::ranges::count(needs, Extent::All, &Need::extent) > 0; }

std::size_t Operand::halo_planes() const { return std::ranges::max(needs, {}, &Need::halo_planes).halo_planes; }

bool Operand::can_stream(bool with_halos) const {
  return std::ranges::all_of(needs, [&](const Need& need) {
    return need.extent != Extent::All && (need.halo_planes == 0 || (with_halos && !need.wraps));
  });
}

Operands::Operands(const Call& call, const Geometry& geometry) {
  workload_.elements = geometry.shape.size();
  workload_.plane = workload_.elements == 0 ? 1 : workload_.elements / geometry.shape.extent[0];
  workload_.whole_planes = geometry.has_regions;
  workload_.halo_planes = geometry.grid.margin[0];
  const Recipe& recipe = *call.recipe;
  workload_.two_passes = recipe.pattern == Pattern::Scan;
  workload_.folds = workload_.two_passes || recipe.pattern == Pattern::Reduce;
  workload_.known_cheap = !is_users(recipe.function) && !is_users(recipe.op);
  if (workload_.elements == 0) return;
  operands_.reserve(call.arguments.size() + 1);
  of_arguments_.reserve(call.arguments.size());
  if (call.output.storage) {
    of_output_ = add(call.output.storage, {});
    operands_[of_output_].written = true;
    operands_[of_output_].read = geometry.skips_border;
  }
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Argument& argument = call.arguments[index];
    const ArgumentKind kind = call.recipe->arguments[index].kind;
    workload_.work_per_element += work_of(kind, argument);
    depth_ += depth_of(kind, argument);
    of_arguments_.push_back(argument.storage ? add(argument.storage, need_of(kind, argument)) : none);
    if (argument.storage) operands_[of_arguments_.back()].read = true;
  }
}

std::size_t Operands::add(const std::shared_ptr<Storage>& storage, const Need& need) {
  auto operand = std::ranges::find(operands_, storage, &Operand::storage);
  if (operand == operands_.end())
    operand = operands_.insert(operand, {storage, storage->bytes(), storage->element_bytes()});
  operand->needs.push_back(need);
  return static_cast<std::size_t>(operand - operands_.begin());
}

void Operands::add_ranges(const Operand& operand, const Need& need, std::size_t first, std::size_t last,
                          std::vector<ByteRange>& ranges) const {
  const auto add_units = [&](std::size_t from, std::size_t to, std::size_t unit) {
    const std::size_t unit_bytes = unit * operand.element_bytes;
    ranges.push_back({from * unit_bytes, to * unit_bytes});
  };
  const std::size_t plane = workload_.plane;
  const std::size_t planes = workload_.elements / plane;
  const std::size_t top = first / plane;
  const std::size_t bottom = divide_up(last, plane);
  const std::size_t halo = std::min(need.halo_planes, planes);
  switch (need.extent) {
  case Extent::Own: return add_units(first, last, 1);
  case Extent::All: return ranges.push_back({0, operand.bytes});
  case Extent::Rows: return add_units(top, bottom, need.row_length);
  case Extent::Halo:
    // A duplicated or reflected plane is never farther away than the halo. A cyclic one is at the other end.
    add_units(top - std::min(top, halo), std::min(bottom + halo, planes), plane);
    if (need.wraps && halo > top) add_units(planes - (halo - top), planes, plane);
    if (need.wraps && bottom + halo > planes) add_units(0, bottom + halo - planes, plane);
  }
}

ByteRange Operands::share_of(const Operand& operand, std::size_t first, std::size_t last) const {
  if (first == 0 && last == workload_.elements) return {0, operand.bytes};
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) add_ranges(operand, without_halo(need), first, last, ranges);
  return hull_of(ranges);
}

ByteRange Operands::reach_of(const Operand& operand, std::size_t first, std::size_t last) const {
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) add_ranges(operand, need, first, last, ranges);
  return hull_of(ranges);
}

TilingRequest Operands::tiling_for(const Operand& operand, const Cut& cut, const Cut& borders) const {
  TilingRequest request{{0, operand.bytes}, operand.streams ? Windows::PerTile : Windows::One};
  if (cut.size() == 2) return request;
  if (operand.is_needed_whole()) {
    request.exact = cut.size() > most_tasks_on_many_tiles + 1;
    return request;
  }
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) {
    for (std::size_t task = 0; task + 1 < cut.size(); ++task)
      add_ranges(operand, without_halo(need), cut[task], cut[task + 1], ranges);
    for (std::size_t share = 0; need.halo_planes > 0 && !operand.streams && share + 1 < borders.size(); ++share)
      add_ranges(operand, need, borders[share], borders[share + 1], ranges);
  }
  for (const ByteRange& range : ranges) request.boundaries.insert(request.boundaries.end(), {range.first, range.last});
  std::ranges::sort(request.boundaries);
  request.boundaries.erase(std::ranges::unique(request.boundaries).begin(), request.boundaries.end());
  return request;
}

void Operands::list_tiles(const Operand& operand, std::size_t first, std::size_t last, starpu_data_access_mode mode,
                          std::vector<TileUse>& uses) const {
  if (operand.tiles.size() == 1) return uses.push_back({operand.tiles[0], mode});
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) add_ranges(operand, need, first, last, ranges);
  std::ranges::sort(ranges, {}, &ByteRange::first);
  std::size_t listed_up_to = 0;
  for (const ByteRange& range : ranges) {
    if (range.last <= listed_up_to) continue;
    for (Tile* tile : covering(operand.tiles, std::max(range.first, listed_up_to), range.last)) {
      uses.push_back({tile, mode});
      listed_up_to = tile->last_byte;
    }
  }
}

} // namespace asterism::detail
