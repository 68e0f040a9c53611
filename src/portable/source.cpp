#include "src/portable/source.hpp"

#include "src/portable/fused_glue.hpp"
#include "src/portable/glue.hpp"
#include "src/portable/templates.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/codelets/common/readers.hpp>
#include <asterism/codelets/common/segments.hpp>
#include <asterism/codelets/cpu/tuning.hpp>
#include <asterism/codelets/opencl/tuning.hpp>

namespace asterism::detail::portable {
namespace {

using std::to_string;

std::string define(const char* name, std::integral auto value) {
  return std::string("#define ") + name + " " + to_string(value) + "\n";
}

bool is_stencil(const Recipe& recipe) {
  return recipe.pattern == Pattern::Map &&
         std::ranges::count(recipe.arguments, ArgumentKind::Region, &ArgumentType::kind) > 0;
}

bool writes_to_arguments(const Recipe& recipe) {
  return recipe.pattern == Pattern::Reduce && std::ranges::count(recipe.arguments, true, &ArgumentType::written) > 0;
}

std::vector<std::string> kernel_files(const Recipe& recipe, const KernelShape& shape) {
  const std::string folder = shape.for_gpu ? "gpu/" : "cpu/";
  switch (recipe.pattern) {
  case Pattern::Map:
    if (sorts_rows(recipe, shape)) return {"gpu/sparse_rows.cl"};
    return {folder + (shape.for_gpu && shape.is_stencil ? "stencil.cl" : "map.cl")};
  case Pattern::Segments:
    if (folds_chunks(recipe, shape)) return {"segments.cl", "gpu/segments.cl"};
    return {"segments.cl"};
  case Pattern::Lines:
    if (shape.is_reproducible) return {"lines.cl"};
    return {folder + "reduce.cl", "lines.cl"};
  case Pattern::Scan: return {folder + "reduce.cl", "chunks.cl", folder + "scan.cl"};
  default: return {writes_to_arguments(recipe) ? "writes.cl" : folder + "reduce.cl", "chunks.cl"};
  }
}

std::string tuning_macros(const Recipe& recipe, const KernelShape& shape, bool is_fused) {
  const std::size_t lanes = std::max<std::size_t>(std::bit_floor(cpu::lane_bytes / recipe.result.bytes), 1);
  return define("AST_WIDTH", shape.width) + define("AST_RANK", recipe.rank) +
         define("AST_HAS_REGIONS", shape.is_stencil ? 1 : 0) + define("AST_THREADS", shape.threads) +
         define("AST_BATCH", shape.batch) + define("AST_LOADS", is_fused ? fused_fold_loads : fold_loads) +
         define("AST_LANES", lanes) + define("AST_BLOCK", cpu_block) +
         define("AST_REPRODUCIBLE", shape.is_reproducible ? 1 : 0) + define("AST_WALK", static_cast<int>(recipe.walk)) +
         define("AST_LINE_BLOCK", line_block) + define("AST_LINE_THREADS", line_threads(shape)) +
         define("AST_CHUNK_ENTRIES", chunk_entries) + define("AST_FUSED", is_fused ? 1 : 0) +
         define("AST_FOLDS", recipe.pattern != Pattern::Map ? 1 : 0);
}

std::string around(const std::string& glue, const Recipe& recipe, const KernelShape& shape, bool is_fused) {
  std::string source = tuning_macros(recipe, shape, is_fused);
  for (const char* path : {"opencl/prelude.cl", "opencl/math.cl", "common/edge_rules.h", "opencl/grid.cl"})
    source += kernel_template(path);
  if (writes_to_arguments(recipe)) source += kernel_template("opencl/atomics.cl");
  source.append(glue).append(kernel_template("opencl/source.cl"));
  for (const std::string& file : kernel_files(recipe, shape)) source += kernel_template("opencl/" + file);
  return source;
}

} // namespace

KernelShape kernel_shape(const Recipe& recipe, const Grid& grid, bool for_gpu, const gpu::Variant& variant,
                         std::size_t most_threads) {
  KernelShape shape{for_gpu, is_stencil(recipe), grid.is_reproducible != 0, 1, 1, 1};
  if (!for_gpu) return shape;
  const std::size_t bytes = recipe.result.bytes;
  const bool is_map = recipe.pattern == Pattern::Map;
  shape.threads =
      std::min<std::size_t>(is_map ? variant.threads : gpu::fold_threads(bytes), std::bit_floor(most_threads));
  if (!is_map) {
    shape.batch = gpu::scan_run(bytes);
  } else if (shape.is_stencil) {
    const bool is_wide = variant.wide && gpu::suits_wide_tile(grid, recipe.rank, bytes);
    const gpu::ThreadTile tile = is_wide ? gpu::wide_tile(bytes) : gpu::narrow_tile(bytes);
    shape.batch = static_cast<std::size_t>(tile.depth);
    shape.width = static_cast<std::size_t>(tile.width);
  } else if (variant.wide && bytes <= gpu::largest_batched_element) {
    shape.batch = map_batch;
  }
  return shape;
}

bool folds_chunks(const Recipe& recipe, const KernelShape& shape) {
  return shape.for_gpu && !shape.is_reproducible && recipe.result.bytes <= largest_chunked_accumulator / 2;
}

bool sorts_rows(const Recipe& recipe, const KernelShape& shape) {
  return shape.for_gpu && !shape.is_reproducible && !shape.is_stencil && recipe.rank == 1 &&
         std::ranges::count(recipe.arguments, ArgumentKind::Offsets, &ArgumentType::kind) > 0;
}

std::size_t line_threads(const KernelShape& shape) { return shape.for_gpu ? shape.threads : lines_of_a_cpu_group; }

std::string assemble_source(const Recipe& recipe, const KernelShape& shape) {
  return around(glue_for(recipe, shape.for_gpu && !shape.is_reproducible), recipe, shape, false);
}

KernelShape kernel_shape(const FusedRecipe& fused, bool for_gpu, std::size_t most_threads) {
  // A wide tile stores its rows to one output.
  return kernel_shape(fused.outline, fused.grid, for_gpu, {.wide = !is_stencil(fused.outline)}, most_threads);
}

std::string assemble_source(const FusedRecipe& fused, const KernelShape& shape) {
  std::string glue(kernel_template("opencl/rounding.cl"));
  glue.append(glue_for(fused)).append(kernel_template("opencl/fused.cl"));
  return around(glue, fused.outline, shape, true);
}

} // namespace asterism::detail::portable
