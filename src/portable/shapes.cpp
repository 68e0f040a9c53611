#include "src/portable/shapes.hpp"

#include "src/portable/tiling.hpp"

#include <asterism/codelets/common/segments.hpp>
#include <asterism/codelets/opencl/tuning.hpp>

namespace asterism::detail::portable {
namespace {

using gpu::KernelName;

KernelName kernel_for(const Recipe& recipe, const Grid& grid, const KernelShape& shape) {
  const bool may_reorder = shape.for_gpu && !shape.is_reproducible;
  switch (recipe.pattern) {
  case Pattern::Map:
    if (has_regions(recipe)) return shape.for_gpu ? KernelName::stencil : KernelName::map;
    if (shape.for_gpu && recipe.function.reads_by_columns && gpu::suits_squares(grid, recipe.result.bytes))
      return KernelName::map_by_columns;
    return may_reorder && recipe.rank == 1 &&
                   std::ranges::count(recipe.arguments, ArgumentKind::Offsets, &ArgumentType::kind) > 0
               ? KernelName::map_rows
               : KernelName::map;
  case Pattern::Segments:
    // A device may have as little as 32 kB of local memory.
    return may_reorder && recipe.result.bytes <= largest_chunked_accumulator / 2 ? KernelName::row_chunks
                                                                                 : KernelName::whole_rows;
  case Pattern::Lines: return KernelName::across;
  case Pattern::Scan: return KernelName::scan;
  default: return has_sums(recipe) ? KernelName::deposit : KernelName::fold;
  }
}

// Its reads are then at no constant offsets, so a wide tile could share none and would only keep them from coalescing.
bool loops_to_its_radius(const FunctionInfo& function) {
  const std::string_view text = function.kind == FunctionKind::Portable     ? function.definition->text
                                : function.kind == FunctionKind::Translated ? function.translation->text
                                                                            : "";
  return text.find("radius") != std::string_view::npos;
}

void take_tile(KernelShape& shape, gpu::ThreadTile tile) {
  shape.batch = tile.depth;
  shape.width = tile.width;
}

// With constant extents, a narrow tile is as fast as a wide one unless its elements are small. On an H200, 4 cells did
// best in 2D and 8 in 3D.
gpu::ThreadTile tile_of_fused(const FusedRecipe& fused, std::size_t cells) {
  const int rank = fused.outline.rank;
  const std::size_t bytes = fused.widest_element;
  if (cells < least_elements_to_batch) return {1, 1};
  if (bytes < 4 && fused.flow.stores.size() == 1 && fused.outline.pattern == Pattern::Map &&
      gpu::suits_wide_tile(fused.grid, rank, bytes))
    return gpu::wide_tile(bytes);
  // The loads of a deep tile would not coalesce in a grid of one column.
  const std::size_t deepest = rank > 1 && fused.grid.plane(rank) == 1 ? 2 : rank == 2 && bytes >= 4 ? 4 : 8;
  return {std::min(gpu::narrow_tile(bytes).depth, static_cast<unsigned>(deepest)), 1};
}

} // namespace

bool has_regions(const Recipe& recipe) {
  return std::ranges::count(recipe.arguments, ArgumentKind::Region, &ArgumentType::kind) > 0;
}

bool has_colours(const Recipe& recipe) {
  return recipe.outputs == 1 && recipe.arguments.size() > 1 && recipe.arguments[1].kind == ArgumentKind::Kept;
}

unsigned line_threads(const KernelShape& shape) { return shape.for_gpu ? shape.threads : lines_of_a_cpu_group; }

KernelShape kernel_shape(const Recipe& recipe, const Grid& grid, bool for_gpu, const gpu::Variant& variant,
                         std::size_t most_threads) {
  KernelShape shape{.kernel = {},
                    .for_gpu = for_gpu,
                    .is_reproducible = grid.is_reproducible != 0,
                    .writes = recipe.pattern == Pattern::Reduce &&
                              std::ranges::count(recipe.arguments, true, &ArgumentType::written) > 0};
  shape.kernel = kernel_for(recipe, grid, shape);
  if (!for_gpu) return shape;
  const std::size_t bytes = recipe.result.bytes;
  shape.threads = static_cast<unsigned>(std::min<std::size_t>(
      recipe.pattern == Pattern::Map ? variant.threads : gpu::fold_threads(bytes), std::bit_floor(most_threads)));
  shape.loads = fold_loads;
  if (shape.kernel == KernelName::stencil) {
    const bool is_wide =
        variant.wide && gpu::suits_wide_tile(grid, recipe.rank, bytes) && !loops_to_its_radius(recipe.function);
    take_tile(shape, is_wide ? gpu::wide_tile(bytes) : gpu::narrow_tile(bytes));
  }
  if (shape.kernel == KernelName::map && variant.wide && bytes <= gpu::largest_batched_element) shape.batch = map_batch;
  if (shape.kernel == KernelName::map_by_columns) shape.batch = gpu::square_side(bytes);
  if (shape.kernel == KernelName::scan) shape.batch = gpu::scan_run(bytes);
  if (recipe.are_pairs && !shape.is_reproducible) shape.batch = gpu::pair_lines(bytes);
  return shape;
}

KernelShape kernel_shape(const FusedRecipe& fused, bool for_gpu, std::size_t most_threads) {
  KernelShape shape = kernel_shape(fused.outline, fused.grid, for_gpu, {}, most_threads);
  const auto is_stencil = [](const FusedRecipe::Member& member) {
    return member.recipe->pattern == Pattern::Map && has_regions(*member.recipe);
  };
  if (fused.outline.pattern != Pattern::Map)
    shape.kernel = for_gpu && fused.is_commutative && std::ranges::any_of(fused.members, is_stencil)
                       ? KernelName::fold_tiles
                       : KernelName::fold;
  if (fused.members.size() == 1 && has_colours(*fused.members[0].recipe) &&
      fused.grid.suits_one_colour(fused.outline.rank) &&
      std::ranges::count(fused.flow.loads, DataFlow::InBuffer{{0, 1}, fused.flow.stores[0].buffer}) > 0)
    shape.kernel = KernelName::colour;
  if (!for_gpu) return shape;
  const std::size_t cells = fused.grid.size(fused.outline.rank);
  shape.loads = cells < least_elements_to_batch ? 1 : fused_fold_loads;
  if (shape.kernel == KernelName::stencil || shape.kernel == KernelName::fold_tiles)
    take_tile(shape, tile_of_fused(fused, cells));
  else if (cells < least_elements_to_batch && shape.kernel != KernelName::map_by_columns) shape.batch = 1;
  return shape;
}

} // namespace asterism::detail::portable
