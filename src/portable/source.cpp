#include "src/portable/source.hpp"

#include "src/portable/fused_glue.hpp"
#include "src/portable/glue.hpp"
#include "src/portable/templates.hpp"
#include "src/portable/tiling.hpp"

#include <asterism/codelets/common/segments.hpp>
#include <asterism/codelets/cpu/tuning.hpp>
#include <asterism/codelets/opencl/tuning.hpp>

namespace asterism::detail::portable {
namespace {

using gpu::KernelName;

std::string define(const char* name, const std::string& text) {
  return std::string("#define ") + name + " " + text + "\n";
}

std::string define(const char* name, std::integral auto value) { return define(name, std::to_string(value)); }

std::vector<const char*> kernel_files(const KernelShape& shape) {
  const char* const reduce = shape.for_gpu || shape.writes ? "kernels/reduce.cl" : "opencl/cpu/reduce.cl";
  switch (shape.kernel) {
  case KernelName::map:
    if (shape.for_gpu) return {"kernels/staging.cl", "kernels/map.cl"};
    return {"opencl/cpu/map.cl"};
  case KernelName::colour: return {};
  case KernelName::map_by_columns: return {"kernels/columns.cl"};
  case KernelName::deposit: return {reduce, "kernels/totals.cl", "kernels/fold.cl", "kernels/deposit.cl"};
  case KernelName::map_rows: return {"kernels/sparse_rows.cl"};
  case KernelName::stencil: return {"kernels/staging.cl", "kernels/stencil.cl"};
  case KernelName::whole_rows: return {"kernels/segments.cl"};
  case KernelName::row_chunks: return {"kernels/segments.cl", "kernels/row_chunks.cl"};
  case KernelName::across:
    if (shape.is_reproducible) return {"kernels/lines.cl"};
    return {reduce, "kernels/totals.cl", "kernels/lines.cl"};
  case KernelName::scan:
    return {reduce, "kernels/totals.cl", "kernels/fold.cl", shape.for_gpu ? "kernels/scan.cl" : "opencl/cpu/scan.cl"};
  case KernelName::fold_tiles: return {reduce, "kernels/totals.cl", "kernels/fold.cl", "kernels/stencil.cl"};
  default: return {reduce, "kernels/totals.cl", "kernels/fold.cl"};
  }
}

std::string macros_of(const Recipe& recipe, const KernelShape& shape) {
  const std::size_t bytes = recipe.result.bytes;
  const std::size_t lanes = std::max<std::size_t>(std::bit_floor(cpu::lane_bytes / bytes), 1);
  const bool has_tiles = shape.kernel == KernelName::stencil || shape.kernel == KernelName::fold_tiles;
  return define("AST_RANK", recipe.rank) + define("AST_THREADS", shape.threads) + define("AST_BATCH", shape.batch) +
         define("AST_WIDTH", shape.width) + define("AST_LOADS", shape.loads) + define("AST_LANES", lanes) +
         define("AST_BLOCK", cpu_block) + define("AST_LINE_BLOCK", line_block) +
         define("AST_LINE_THREADS", line_threads(shape)) + define("AST_CHUNK_ENTRIES", chunk_entries) +
         define("AST_LEAST_GROUPS", has_tiles ? gpu::stencil_groups(recipe.rank, bytes, shape.batch) : 0) +
         define("AST_STAGED_WORDS",
                "(AST_HAS_OUT ? " + std::to_string(gpu::staged_words(bytes, recipe.result.alignment)) + " : 0)") +
         define("AST_WALK", static_cast<int>(recipe.walk)) + define("AST_REPRODUCIBLE", shape.is_reproducible) +
         define("AST_HAS_REGIONS", has_regions(recipe)) + define("AST_WRITES", shape.writes) +
         define("AST_COLOUR_PAIRS", gpu::colour_pairs) + define("AST_COLOUR_PLANES", gpu::colour_planes(recipe.rank)) +
         define("AST_HAS_SUMS", has_sums(recipe)) + define("AST_OWN_SUM_BYTES", gpu::own_sum_bytes) +
         define("ast_is_error(value)", std::string(recipe.gives_errors ? "((value) != 0)" : "false")) +
         define("AST_FOLDS", recipe.pattern != Pattern::Map) +
         define("AST_FOLDS_TILES", shape.kernel == KernelName::fold_tiles) +
         define("AST_STORES_TOTAL", recipe.pattern == Pattern::Lines);
}

// What other kernels are told in their settings.
std::string constants_of(const FusedRecipe& fused, const KernelShape& shape) {
  const Grid& grid = fused.grid;
  const gpu::StencilTiling tiling = stencil_tiling(grid, fused.outline.rank, shape, {});
  const auto constant = [](const std::string& type, const std::string& members) {
    return "AST_INLINE ast_" + type + " ast_fixed_" + type + "(void) {\n  const ast_" + type + " fixed = " + members +
           ";\n  return fixed;\n}\n";
  };
  return constant("grid", "{" + braced(grid.extent) + ", " + braced(grid.margin) + "}") +
         constant("tiling", braced(std::array{tiling.columns, tiling.lines, tiling.column_blocks, tiling.line_blocks,
                                              tiling.margins_fit})) +
         define("AST_GRID", "ast_fixed_grid()") + define("AST_TILING", "ast_fixed_tiling()") +
         define("AST_COMMUTATIVE", fused.is_commutative);
}

std::string around(const std::string& glue, const Recipe& recipe, const KernelShape& shape) {
  std::string source = macros_of(recipe, shape);
  for (const char* path : {"opencl/prelude.cl", "opencl/math.cl", "common/edge_rules.h", "opencl/grid.cl"})
    source += kernel_template(path);
  if (shape.writes) source.append(kernel_template("cuda/adding.h")).append(kernel_template("opencl/atomics.cl"));
  source.append(glue).append(kernel_template("opencl/source.cl")).append(kernel_template("kernels/kernel.cl"));
  for (const char* path : kernel_files(shape)) source += kernel_template(path);
  if (shape.kernel == KernelName::colour || has_colours(recipe)) source += kernel_template("kernels/colour.cl");
  return source;
}

} // namespace

std::string assemble_source(const Recipe& recipe, const KernelShape& shape) {
  return define("AST_IS_FIXED", 0) + define("AST_INDEX", "ulong") +
         around(glue_for(recipe, shape.for_gpu && !shape.is_reproducible), recipe, shape);
}

std::string assemble_source(const FusedRecipe& fused, const KernelShape& shape) {
  // A GPU takes two instructions or more for each one on 64 bits.
  const bool is_small = shape.for_gpu && fused.grid.size(fused.outline.rank) <= INT32_MAX / 2 &&
                        std::ranges::max(fused.grid.margin) <= INT32_MAX / 2;
  std::string glue = constants_of(fused, shape);
  glue.append(kernel_template("opencl/rounding.cl")).append(glue_for(fused)).append(kernel_template("opencl/fused.cl"));
  return define("AST_IS_FIXED", 1) + define("AST_INDEX", is_small ? "uint" : "ulong") +
         around(glue, fused.outline, shape);
}

} // namespace asterism::detail::portable
