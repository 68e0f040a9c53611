#include "src/record/operands.hpp"

#include "src/record/reach.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace asterism::detail {
namespace {

using Extent = Need::Extent;

// A function may read one element of a whole container, or all. This is the most that the planner assumes.
constexpr std::size_t most_work_for_whole = 256;
// When every task names every tile, one tile is much cheaper, even though the next writer must cut it again.
constexpr std::size_t most_tasks_on_many_tiles = 8;

std::size_t window_size(const Argument& pool) {
  return std::accumulate(pool.layout.window, pool.layout.window + pool.shape.rank, std::size_t{1}, std::multiplies<>{});
}

// How many elements the function can reach through it.
double depth_of(ArgumentKind kind, const Argument& argument) {
  const auto widen = [](double cells, int radius) { return cells * (2.0 * radius + 1); };
  switch (kind) {
  case ArgumentKind::Whole: return static_cast<double>(argument.shape.size());
  case ArgumentKind::Rows: return static_cast<double>(argument.shape.extent[1]);
  case ArgumentKind::Cols: return static_cast<double>(argument.shape.extent[0]);
  case ArgumentKind::Pool: return static_cast<double>(window_size(argument));
  case ArgumentKind::Region:
    return std::accumulate(std::begin(argument.layout.radius), std::end(argument.layout.radius), 1.0, widen);
  default: return 0;
  }
}

std::size_t work_of(ArgumentKind kind, const Argument& argument) {
  switch (kind) {
  case ArgumentKind::Shared:
  case ArgumentKind::Whole: return std::min(argument.shape.size(), most_work_for_whole);
  case ArgumentKind::Rows: return argument.shape.extent[1];
  case ArgumentKind::Cols: return argument.shape.extent[0];
  case ArgumentKind::Pool: return window_size(argument);
  case ArgumentKind::Region:
    return std::accumulate(std::begin(argument.layout.radius), std::end(argument.layout.radius), std::size_t{0});
  default: return 0;
  }
}

bool is_users(const FunctionInfo& function) {
  return function.kind == FunctionKind::Portable || function.kind == FunctionKind::Lambda ||
         function.kind == FunctionKind::Plain || function.kind == FunctionKind::Translated;
}

Need without_halo(Need need) {
  need.halo_planes = need.overlap = 0;
  return need;
}

// It takes its container's planes whole, so that blocks which differ only in their columns need the same bytes.
void follow_container_planes(const Argument& argument, Need& need) {
  const std::size_t plane_bytes = argument.storage->bytes() / argument.container.extent[0];
  const Progression planes = reach_along(argument, 0);
  need.bytes = {planes.first * plane_bytes, (planes.last() + 1) * plane_bytes};
  need.unit = planes.step * plane_bytes;
  need.planes_around = (planes.count - argument.shape.extent[0]) / 2;
}

bool are_alike(const std::vector<Need>& needs) {
  const Need& first = needs.front();
  return std::ranges::all_of(needs, [&](const Need& need) {
    return need.bytes == first.bytes && need.backwards == first.backwards && need.is_dense == first.is_dense &&
           (need.is_dense || need.unit == first.unit);
  });
}

// Whether all go through the container at one pace, and only read it.
bool keep_pace(const std::vector<Need>& needs) {
  return std::ranges::all_of(needs, [&](const Need& need) {
    return !need.written && need.plane_bytes > 0 && need.plane_bytes == needs.front().plane_bytes;
  });
}

ByteRange hull_of(const std::vector<ByteRange>& ranges) {
  if (ranges.empty()) return {0, 0};
  return {std::ranges::min(ranges, {}, &ByteRange::first).first, std::ranges::max(ranges, {}, &ByteRange::last).last};
}

} // namespace

starpu_data_access_mode Operand::mode_in(Pass pass) const {
  if ((pass == Pass::Fold && waits_for_carries) || !written) return read ? STARPU_R : STARPU_NONE;
  return read ? STARPU_RW : STARPU_W;
}

bool Operand::is_needed_whole() const { return std::ranges::count(needs, Extent::All, &Need::extent) > 0; }

std::size_t Operand::halo_planes() const {
  const std::size_t widest = std::ranges::max(needs, {}, &Need::halo_planes).halo_planes;
  if (are_alike(needs) || !keep_pace(needs)) return widest;
  const auto start_of = [](const Need& need) { return need.bytes.first + need.planes_around * need.unit; };
  const auto [lowest, highest] = std::ranges::minmax(needs, {}, start_of);
  return widest + std::max<std::size_t>(divide_up(start_of(highest) - start_of(lowest), lowest.plane_bytes), 1);
}

std::size_t Operand::covered_bytes() const {
  std::size_t most = 0;
  for (const Need& need : needs) most = std::max(most, need.bytes.last - need.bytes.first);
  return most;
}

bool Operand::can_stream(bool with_halos) const {
  const bool follows_the_call = std::ranges::all_of(needs, [](const Need& need) {
    return need.extent != Extent::All && need.extent != Extent::Entries && need.overlap == 0 &&
           (need.halo_planes == 0 || !need.wraps);
  });
  // A halo is borrowed, and what is written there would be lost.
  return may_stream && follows_the_call && (are_alike(needs) || keep_pace(needs)) &&
         (halo_planes() == 0 || (with_halos && !written));
}

Operands::Operands(const Call& call, const Geometry& geometry)
    : places_(geometry.places), is_share_(call.share.has_value()), positions_(geometry.positions.size()),
      plane_of_positions_(positions_ == 0 ? 1 : positions_ / geometry.positions.extent[0]),
      positions_of_a_group_(geometry.grid.line_length * geometry.grid.interleaved_lines),
      lines_of_a_group_(std::max<std::size_t>(geometry.grid.interleaved_lines, 1)) {
  const Recipe& recipe = *call.recipe;
  const bool folds_lines = geometry.grid.line_length > 0;
  workload_.elements = geometry.shape.size();
  workload_.plane = folds_lines ? lines_of_a_group_ : plane_of_positions_;
  workload_.whole_planes = geometry.has_regions && !folds_lines;
  if (call.grain > 0) {
    workload_.plane = call.grain;
    workload_.whole_planes = true;
  }
  workload_.halo_planes = folds_lines ? 0 : geometry.grid.margin[0];
  workload_.two_passes = recipe.pattern == Pattern::Scan;
  workload_.folds =
      workload_.two_passes || recipe.pattern == Pattern::Reduce || (recipe.pattern == Pattern::Lines && !folds_lines);
  workload_.known_cheap = !any_function(recipe, is_users);
  if (workload_.elements == 0) return;
  operands_.reserve(call.arguments.size());
  of_arguments_.reserve(call.arguments.size());
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Argument& argument = call.arguments[index];
    const ArgumentType& type = recipe.arguments[index];
    workload_.work_per_element +=
        recipe.pattern == Pattern::Custom ? argument.shape.size() : work_of(type.kind, argument);
    depth_ += depth_of(type.kind, argument);
    workload_.shares_memory |= type.kind == ArgumentKind::Shared;
    of_arguments_.push_back(argument.storage ? add(argument.storage, need_of(call, index)) : none);
    if (!argument.storage) continue;
    Operand& operand = operands_[of_arguments_.back()];
    Need& need = operand.needs.back();
    const Extent extent = need.extent;
    need.read = type.read || geometry.skips_border || !need.is_dense;
    need.written = type.written;
    operand.written |= type.written;
    // Tasks that shared one of its planes would have to take turns.
    workload_.whole_planes |= type.is_block && type.written;
    if (!folds_lines) workload_.halo_planes = std::max(workload_.halo_planes, need.planes_around);
    if (argument.room_bytes > 0) operand.room_bytes = argument.room_bytes;
    operand.waits_for_carries = workload_.two_passes;
    operand.is_shared |= type.kind == ArgumentKind::Shared;
    // Rows differ too much for a bound on a task's memory.
    operand.may_stream &= !places_.rows;
    operand.is_input |= type.read;
    operand.read |= type.read || geometry.skips_border || argument.shape.size() < argument.storage->elements();
    // Lines need not end where planes do.
    operand.may_stream &= !folds_lines || extent == Extent::Own ||
                          (extent == Extent::Rows && positions_of_a_group_ % plane_of_positions_ == 0);
  }
  if (!folds_lines) return;
  workload_.work_per_element *= call.line_length;
  depth_ *= static_cast<double>(call.line_length);
}

Need Operands::need_of(const Call& call, std::size_t index) const {
  const Argument& argument = call.arguments[index];
  const ArgumentType& type = call.recipe->arguments[index];
  const Layout& layout = argument.layout;
  const std::size_t element_bytes = argument.storage->element_bytes();
  const auto [first, last] = span_of(argument);
  Need need{Extent::Own,
            {first * element_bytes, last * element_bytes},
            element_bytes * static_cast<std::size_t>(std::abs(argument.step))};
  need.backwards = argument.step < 0;
  need.is_dense = argument.step == 1 && type.kind != ArgumentKind::Pool;
  need.through_lines = positions_of_a_group_ > 0 && !type.written;
  const int axis = followed_axis(type, call.recipe->rank);
  const std::size_t plane_bytes = need.unit * (argument.shape.size() / argument.shape.extent[0]);
  const bool is_sparse = type.kind == ArgumentKind::Offsets || type.per_entry;
  if (type.kind == ArgumentKind::Whole || type.kind == ArgumentKind::Scalar || type.kind == ArgumentKind::Cols ||
      type.kind == ArgumentKind::Shared || (is_sparse && !places_.rows) ||
      (type.per_entry && (type.kind == ArgumentKind::Region || type.kind == ArgumentKind::Rows)) || axis > 0 ||
      (need.through_lines && positions_of_a_group_ >= positions_)) {
    need.extent = Extent::All;
    need.by_columns = call.options.gathers_by_columns && type.per_entry && type.kind == ArgumentKind::Whole;
  } else if (type.kind == ArgumentKind::Offsets) {
    need.overlap = element_bytes;
  } else if (type.per_entry) {
    need.extent = Extent::Entries;
    const auto before = std::span(call.arguments).first(index) | std::views::reverse;
    need.rows =
        std::ranges::find_if(before, [](const Argument& earlier) { return earlier.rows != nullptr; })->rows.get();
  } else if (axis == 0 || (type.is_block && type.kind == ArgumentKind::Strided)) {
    need.extent = Extent::Rows;
    need.unit = plane_bytes;
  } else if (type.kind == ArgumentKind::Pool) {
    need.extent = Extent::Rows;
    need.unit = plane_bytes * static_cast<std::size_t>(layout.step[0]);
    need.overlap = std::max(plane_bytes * layout.window[0], need.unit) - need.unit;
  } else if (type.kind == ArgumentKind::Region) {
    need.extent = Extent::Halo;
    need.unit = plane_bytes;
    need.halo_planes = static_cast<std::size_t>(layout.radius[0]);
    need.wraps = layout.edge[0] == ast_cyclic;
  }
  need.is_of_a_block = type.is_block;
  need.is_dense &= !type.is_block || argument.shape.size() == argument.storage->elements();
  if (need.extent != Extent::All && (type.is_block || layout.edge[0] == ast_surrounding))
    follow_container_planes(argument, need);
  if (!need.backwards && !need.through_lines && need.extent != Extent::All && need.extent != Extent::Entries)
    need.plane_bytes = need.extent == Extent::Own ? need.unit * plane_of_positions_ : need.unit;
  return need;
}

bool Operands::share_planes() const {
  return positions_of_a_group_ > 0 || std::ranges::any_of(operands_, [](const Operand& operand) {
           return std::ranges::count(operand.needs, Extent::Rows, &Need::extent) > 0;
         });
}

cpu::Traffic Operands::traffic_past_the_cache() const {
  const auto output = std::ranges::find(operands_, true, &Operand::written);
  if (output != operands_.end() && !output->is_input && std::ranges::all_of(output->needs, &Need::is_dense))
    return cpu::Traffic::Streamed;
  // With only vector loads to do, a map in place already runs as far ahead as a prefetch would.
  return workload_.two_passes ? cpu::Traffic::Prefetched : cpu::Traffic::Cached;
}

std::size_t Operands::add(const std::shared_ptr<Storage>& storage, const Need& need) {
  auto operand = std::ranges::find(operands_, storage, &Operand::storage);
  if (operand == operands_.end())
    operand = operands_.insert(operand, {storage, storage->bytes(), storage->element_bytes(), storage->is_spread});
  operand->needs.push_back(need);
  return static_cast<std::size_t>(operand - operands_.begin());
}

void Operands::add_ranges(const Need& need, std::size_t first, std::size_t last, std::vector<ByteRange>& ranges) const {
  const auto add_units = [&](std::size_t from, std::size_t to) {
    const ByteRange& all = need.bytes;
    const std::size_t begin = from * need.unit;
    const std::size_t end = std::min(to * need.unit + need.overlap, all.last - all.first);
    ranges.push_back(need.backwards ? ByteRange{all.last - end, all.last - begin}
                                    : ByteRange{all.first + begin, all.first + end});
  };
  first = places_.position_at(first);
  last = places_.position_at(last);
  if (first == last && need.extent != Extent::All) return;
  if (need.through_lines) {
    first = first / lines_of_a_group_ * positions_of_a_group_;
    last = std::min(divide_up(last, lines_of_a_group_) * positions_of_a_group_, positions_);
  }
  const std::size_t planes = positions_ / plane_of_positions_;
  const std::size_t top = first / plane_of_positions_;
  const std::size_t bottom = divide_up(last, plane_of_positions_);
  const std::size_t halo = std::min(need.halo_planes, planes);
  switch (need.extent) {
  case Extent::Own: return add_units(first, last);
  case Extent::Entries:
    if (need.rows->entry_at(first) < need.rows->entry_at(last))
      add_units(need.rows->entry_at(first), need.rows->entry_at(last));
    return;
  case Extent::All: return ranges.push_back(need.bytes);
  case Extent::Rows: return add_units(top, bottom);
  case Extent::Halo:
    if (need.planes_around > 0)
      return add_units(top + need.planes_around - need.halo_planes, bottom + need.planes_around + need.halo_planes);
    // A duplicated or reflected plane is never farther away than the halo. A cyclic one is at the other end.
    add_units(top - std::min(top, halo), std::min(bottom + halo, planes));
    if (need.wraps && halo > top) add_units(planes - (halo - top), planes);
    if (need.wraps && bottom + halo > planes) add_units(0, bottom + halo - planes);
  }
}

std::vector<std::size_t> Operands::key_of_ranges(const Need& need) const {
  const std::size_t flags = (need.wraps ? 1U : 0U) | (need.backwards ? 2U : 0U) | (need.through_lines ? 4U : 0U);
  return {static_cast<std::size_t>(need.extent),
          flags,
          need.bytes.first,
          need.bytes.last,
          need.unit,
          need.halo_planes,
          need.overlap,
          need.planes_around,
          places_.first,
          positions_,
          plane_of_positions_,
          positions_of_a_group_,
          lines_of_a_group_};
}

ByteRange Operands::share_of(const Operand& operand, std::size_t first, std::size_t last) const {
  if (first == 0 && last == workload_.elements && !is_share_ && operand.covered_bytes() == operand.bytes)
    return {0, operand.bytes};
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) add_ranges(without_halo(need), first, last, ranges);
  return hull_of(ranges);
}

ByteRange Operands::reach_of(const Operand& operand, std::size_t first, std::size_t last) const {
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) add_ranges(need, first, last, ranges);
  return hull_of(ranges);
}

std::optional<Stride> Operands::stride_of(const Operand& operand) const {
  std::optional<Stride> stride;
  for (const Need& need : operand.needs) {
    const bool is_in_order = (need.extent == Extent::Own || need.extent == Extent::Halo) && !need.backwards &&
                             !need.through_lines && need.overlap == 0 && need.unit > 0 && !need.is_of_a_block &&
                             need.planes_around == 0;
    // The ends of a rank's share do not meet.
    if (!is_in_order || places_.rows || (need.wraps && is_share_)) return std::nullopt;
    const std::size_t bytes = need.extent == Extent::Halo ? need.unit / plane_of_positions_ : need.unit;
    const std::size_t first_byte = need.bytes.first + places_.first * bytes;
    if (!stride) stride = {first_byte, bytes};
    if (stride->first_byte != first_byte || stride->bytes != bytes) return std::nullopt;
    stride->radius = std::max(stride->radius, need.halo_planes * plane_of_positions_);
    stride->wraps |= need.wraps;
  }
  return stride;
}

std::vector<ByteRange> Operands::ranges_of(const Need& need, std::size_t first, std::size_t last) const {
  std::vector<ByteRange> ranges;
  if (first < last) add_ranges(need, first, last, ranges);
  return ranges;
}

std::size_t Operands::start_of(const Need& need, std::size_t element) const {
  return ranges_of(without_halo(need), element, element + 1).front().first;
}

TilingRequest Operands::tiling_for(const Operand& operand, const Cut& cut, const Cut& borders) const {
  TilingRequest request{{0, operand.bytes}, operand.streams ? Windows::PerTile : Windows::One};
  const bool is_part = (operand.covered_bytes() < operand.bytes || (is_share_ && !operand.is_needed_whole())) &&
                       (operand.streams || operand.is_spread || operand.bytes >= least_bytes_to_cut_around);
  if (cut.size() == 2 && !is_part) return request;
  if (operand.is_needed_whole() && !is_part) {
    request.exact = cut.size() > most_tasks_on_many_tiles + 1;
    return request;
  }
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) {
    if (need.planes_around > 0) ranges.push_back(need.bytes);
    for (std::size_t task = 0; task + 1 < cut.size(); ++task)
      add_ranges(without_halo(need), cut[task], cut[task + 1], ranges);
    for (std::size_t share = 0; need.halo_planes > 0 && !operand.streams && share + 1 < borders.size(); ++share)
      add_ranges(need, borders[share], borders[share + 1], ranges);
  }
  for (const ByteRange& range : ranges) request.boundaries.insert(request.boundaries.end(), {range.first, range.last});
  std::ranges::sort(request.boundaries);
  request.boundaries.erase(std::ranges::unique(request.boundaries).begin(), request.boundaries.end());
  return request;
}

void Operands::list_tiles(const Operand& operand, std::size_t first, std::size_t last, starpu_data_access_mode mode,
                          std::vector<TileUse>& uses) const {
  // A task within one long row has nothing to do, and must not claim to write anything.
  if (places_.rows && places_.has_no_position(first, last)) return;
  if (operand.tiles.size() == 1) return uses.push_back({operand.tiles[0], mode});
  std::vector<ByteRange> ranges;
  for (const Need& need : operand.needs) add_ranges(need, first, last, ranges);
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
