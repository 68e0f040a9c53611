#include "src/portable/kernel_calls.hpp"

#include "src/portable/shapes.hpp"
#include "src/portable/tiling.hpp"

#include <asterism/codelets/opencl/tuning.hpp>

namespace asterism::detail::portable {
namespace {

using gpu::KernelName;

// Fewer parts of a line are joined by one thread.
constexpr std::size_t least_parts_of_a_group = 64;
constexpr std::size_t most_groups_with_sums = 1024;

class Sequence {
public:
  Sequence(const gpu::KernelShape& shape, const DeviceTraits& device, const Launch& launch)
      : shape_(shape), device_(device), launch_(launch), recipe_(*launch.call.recipe) {
    settings_.grid = launch.fused != nullptr ? launch.fused->grid : *launch.piece.grid;
    settings_.first = settings_.place = launch.piece.first;
    settings_.last = launch.piece.last;
    settings_.commutative = launch.body.is_commutative() ? 1 : 0;
  }

  KernelCalls make() && {
    const bool has_kept_cells = launch_.fused == nullptr && has_colours(recipe_) &&
                                settings_.grid.suits_one_colour(recipe_.rank) &&
                                launch_.locations[0] == launch_.locations[1];
    switch (has_kept_cells ? KernelName::colour : shape_.kernel) {
    case KernelName::colour: colour(); break;
    case KernelName::map:
    case KernelName::map_rows: map(); break;
    case KernelName::map_by_columns: squares(); break;
    case KernelName::deposit: deposit(); break;
    case KernelName::stencil: add(KernelName::stencil, cut_into_patches()); break;
    case KernelName::across: lines(); break;
    case KernelName::whole_rows: whole_rows(); break;
    case KernelName::row_chunks: row_chunks(); break;
    default: recipe_.pattern == Pattern::Scan&& launch_.pass == Pass::Write ? scan() : fold();
    }
    return calls_;
  }

private:
  void add(KernelName name, std::size_t groups) { add(name, groups, shape_.threads); }

  void add(KernelName name, std::size_t groups, std::size_t threads) {
    calls_.calls[calls_.count++] = {name, settings_, groups, threads};
  }

  void map() {
    const bool takes_rows = launch_.variant.wide && (shape_.width == 1 || settings_.grid.is_misaligned == 0);
    settings_.chunk = shape_.for_gpu ? gpu_tile(takes_rows ? shape_.batch * shape_.width : 1) : cpu_chunk();
    add(shape_.kernel, divide_up(count() + settings_.first % shape_.width, settings_.chunk));
  }

  void squares() {
    const std::size_t columns = settings_.grid.extent[1];
    settings_.place = settings_.first / columns;
    settings_.parts = divide_up(columns, shape_.batch);
    add(KernelName::map_by_columns,
        settings_.parts * divide_up(divide_up(settings_.last, columns) - settings_.place, shape_.batch));
  }

  void colour() {
    settings_.colour = static_cast<std::uint64_t>(launch_.call.arguments[1].layout.colour);
    const std::size_t plane = recipe_.rank == 1 ? count() : settings_.grid.plane(recipe_.rank);
    settings_.place =
        round_up(count() / plane, gpu::colour_planes(recipe_.rank)) * round_up(divide_up(plane, 2), gpu::colour_pairs);
    settings_.chunk = shape_.for_gpu ? shape_.threads : cpu_chunk() / 2;
    add(KernelName::colour, divide_up(settings_.place, settings_.chunk));
  }

  // Gives their number.
  std::size_t cut_into_patches() {
    const Grid& grid = settings_.grid;
    settings_.tiling = stencil_tiling(grid, recipe_.rank, shape_, launch_.variant);
    const std::size_t patches = patches_of(count(), grid, recipe_.rank, shape_, settings_.tiling);
    settings_.first /= grid.plane(recipe_.rank);
    settings_.last /= grid.plane(recipe_.rank);
    return patches;
  }

  void fold() {
    // A fused fold to an output has one line, of all positions.
    if (recipe_.pattern == Pattern::Lines) {
      take_carry();
      settings_.first = 0;
      settings_.last = operands_from(0);
    }
    if (shape_.kernel == KernelName::fold_tiles) {
      settings_.chunk = cut_into_patches();
      settings_.parts = divide_up(settings_.chunk, divide_up(settings_.chunk, shape_.chunks));
    } else {
      settings_.chunk =
          shape_.for_gpu ? gpu_chunk(gpu_tile(shape_.writes ? 1 : shape_.loads * shape_.width)) : cpu_chunk();
      settings_.parts = chunks();
    }
    // The fence of each group that ends would empty the cache through which the others look into their tables.
    add_fold(shape_.kernel == KernelName::fold_tiles ? KernelName::fold_tiles : KernelName::fold, !shape_.writes);
  }

  // Each work-group adds its own sums to the output, so there must be few, and each must have enough to do.
  void deposit() {
    const std::size_t sums = settings_.place = launch_.call.arguments[summed_argument].shape.size();
    const bool has_own = sums * recipe_.arguments[summed_argument].element.bytes <= gpu::own_sum_bytes;
    settings_.chunk = shape_.for_gpu ? gpu_chunk(shape_.threads) : cpu_chunk();
    if (has_own)
      settings_.chunk =
          round_up(std::max({settings_.chunk, sums, divide_up(count(), most_groups_with_sums)}), shape_.threads);
    settings_.parts = chunks();
    add_fold(KernelName::deposit, true);
  }

  void add_fold(KernelName name, bool last_group_may_join) {
    calls_.totals = settings_.parts;
    settings_.finishes = (device_.last_group_joins && last_group_may_join) || settings_.parts == 1 ? 1 : 0;
    add(name, settings_.parts);
    if (settings_.finishes == 0) add(KernelName::fold_totals, 1);
  }

  void scan() {
    settings_.chunk = shape_.for_gpu ? gpu_chunk(std::size_t{shape_.threads} * shape_.batch) : cpu_chunk();
    calls_.totals = chunks();
    if (chunks() > 1) {
      add(KernelName::fold, chunks() - 1);
      const gpu::KernelSettings of_elements = settings_;
      settings_.last = settings_.chunk = chunks() - 1;
      settings_.first = 0;
      add(KernelName::scan_totals, 1);
      settings_ = of_elements;
    }
    take_carry();
    settings_.exclusive = launch_.call.exclusive ? 1 : 0;
    add(KernelName::scan, chunks());
  }

  void lines() {
    const std::size_t side_by_side = std::size_t{line_threads(shape_)} * shape_.batch;
    const LineLaunch plan =
        line_launch(settings_.grid, !recipe_.are_pairs && recipe_.walk != Walk::Cols, count(), side_by_side);
    settings_.chunk = plan.part;
    settings_.parts = plan.parts;
    take_carry();
    if (plan.along) {
      const std::size_t parts_of_the_last = divide_up(operands_from(settings_.last - 1), plan.part);
      if (count() == 1) settings_.parts = parts_of_the_last;
      settings_.finishes = count() == 1 && device_.last_group_joins ? 1 : 0;
      add(KernelName::along, (count() - 1) * plan.parts + parts_of_the_last);
    } else {
      add(KernelName::across, divide_up(count(), side_by_side) * plan.parts, line_threads(shape_));
    }
    if (settings_.parts == 1) return;
    calls_.totals = count() * settings_.parts;
    if (settings_.finishes != 0) return;
    if (settings_.parts >= least_parts_of_a_group) add(KernelName::join_many_parts, count());
    else add(KernelName::join_few_parts, divide_up(count(), shape_.threads));
  }

  void whole_rows() {
    take_carry();
    settings_.chunk = shape_.for_gpu ? 1 : divide_up(count(), device_.cores * chunks_per_core * chunks_per_core);
    add(KernelName::whole_rows, divide_up(chunks(), shape_.threads));
  }

  void row_chunks() {
    take_carry();
    const ChunkRange range = launch_.call.arguments[recipe_.outputs].rows->chunks_of(settings_.first, settings_.last);
    settings_.chunk = range.first;
    settings_.parts = range.last - range.first;
    settings_.has_long_rows = range.is_skewed ? 1 : 0;
    // A part also says whether it is empty.
    calls_.totals = 2 * settings_.parts;
    add(KernelName::row_chunks, settings_.parts);
    if (range.has_parts) add(KernelName::join_row_parts, divide_up(settings_.parts, shape_.threads));
  }

  void take_carry() { settings_.has_carry = launch_.body.carry_into(launch_.piece.index) != nullptr ? 1 : 0; }

  [[nodiscard]] std::size_t count() const { return settings_.last - settings_.first; }
  [[nodiscard]] std::size_t chunks() const { return divide_up(count(), settings_.chunk); }

  // Of one of the lines that are runs of positions.
  [[nodiscard]] std::size_t operands_from(std::size_t line) const {
    const Grid& grid = settings_.grid;
    return std::min(grid.line_length, grid.size(recipe_.rank) - line * grid.line_length);
  }

  [[nodiscard]] std::size_t gpu_tile(std::size_t batch) const {
    return shape_.threads * (count() < least_elements_to_batch ? 1 : batch);
  }

  [[nodiscard]] std::size_t gpu_chunk(std::size_t tile) const {
    return round_up(divide_up(count(), shape_.chunks), tile);
  }

  [[nodiscard]] std::size_t cpu_chunk() const {
    const std::size_t chunk = divide_up(count(), std::min<std::size_t>(device_.cores * chunks_per_core, shape_.chunks));
    return round_up(std::max<std::size_t>(launch_.variant.stretched(chunk), 1), least_chunk);
  }

  const gpu::KernelShape& shape_;
  const DeviceTraits& device_;
  const Launch& launch_;
  const Recipe& recipe_;
  gpu::KernelSettings settings_{};
  KernelCalls calls_{};
};

} // namespace

KernelCalls kernel_calls(const gpu::KernelShape& shape, const DeviceTraits& device, const Launch& launch) {
  return Sequence(shape, device, launch).make();
}

} // namespace asterism::detail::portable
