#include "src/opencl/source.hpp"

#include "src/opencl/templates.hpp"
#include "src/opencl/translator.hpp"

#include <asterism/codelets/common/gpu_tuning.hpp>
#include <asterism/codelets/common/readers.hpp>
#include <asterism/codelets/cpu/tuning.hpp>
#include <asterism/codelets/opencl/tuning.hpp>

#include <array>
#include <cstdint>

namespace asterism::detail::opencl {
namespace {

using std::to_string;

std::string define(const char* name, std::integral auto value) {
  return std::string("#define ") + name + " " + to_string(value) + "\n";
}

std::string words_type(const std::string& name, std::size_t words) {
  return "typedef struct { ulong words[" + to_string(words) + "]; } " + name + ";\n";
}

// The generated part of a program, which source.cl describes.
class Glue {
public:
  explicit Glue(const Recipe& recipe) {
    std::vector<std::string> values;
    values.reserve(recipe.arguments.size());
    for (const ArgumentType& type : recipe.arguments) values.push_back(add_argument(type, to_string(values.size())));
    functions_ = "typedef " + translator_.name_of(recipe.result) + " ast_result;\n" +
                 words_type("ast_carry", carry_words(recipe));
    functions_ += "AST_INLINE ast_result ast_value(const ast_grid grid, const ast_position position AST_PARAMETERS) "
                  "{\n  return " +
                  call(recipe.function, values) + ";\n}\n";
    if (recipe.pattern != Pattern::Map)
      functions_ +=
          "#define AST_HAS_OPERATOR\nAST_INLINE ast_result ast_combine(ast_result a, ast_result b) { return " +
          call(recipe.op, {"a", "b"}) + "; }\n";
  }

  [[nodiscard]] std::string text() const {
    return translator_.text() + types_ + "#define AST_PARAMETERS " + parameters_ + "\n#define AST_ARGUMENTS " +
           arguments_ + "\n" + functions_;
  }

private:
  void add_parameter(const std::string& type, const std::string& name) {
    parameters_ += ", " + type + " " + name;
    arguments_ += ", " + name;
  }

  // Returns what the user's function receives.
  std::string add_argument(const ArgumentType& type, const std::string& number) {
    const std::string element = translator_.name_of(type.element);
    if (passes_buffer(type.kind)) {
      add_parameter("__global const uchar*", "buffer" + number);
      add_parameter("const long", "offset" + number);
    }
    if (passes_layout(type.kind)) add_parameter("const ast_layout", "layout" + number);
    if (passes_value(type.kind)) {
      types_ += words_type("ast_words" + number, words_for(type.element.bytes)) + "typedef union { ast_words" + number +
                " words; " + element + " value; } ast_union" + number + ";\n";
      add_parameter("const ast_words" + number, "words" + number);
    }
    const std::string data = "((__global const " + element + "*)(buffer" + number + " + offset" + number + "))";
    std::string value = "((ast_union" + number + "){words" + number + "}).value";
    const std::string extent = "layout" + number + ".extent";
    switch (type.kind) {
    case ArgumentKind::Element: return data + "[position.flat]";
    case ArgumentKind::Index:
      return type.rank == 1 ? "position.flat"
                            : "(u_Index" + to_string(type.rank) + "D){" + join("position.at", type.rank, ", ") + "}";
    case ArgumentKind::Whole: return whole(type.rank, element, data, extent);
    case ArgumentKind::Rows:
      return "(" + translator_.accessor("Row", element) + "){" + data + " + position.at[0] * " + extent + "[1], " +
             extent + "[1]}";
    case ArgumentKind::Region:
      return translator_.accessor("region_of", element) + "(" + data + ", layout" + number + ", " + value + ", " +
             to_string(type.along == all_axes ? 0 : type.along) + ", grid, position)";
    default: return value;
    }
  }

  std::string whole(int rank, const std::string& element, const std::string& data, const std::string& extent) {
    constexpr std::array names{"Vec", "Mat", "Ten3", "Ten4"};
    const std::string extents = join(extent, rank, ", ");
    std::string members = data + ", " + join(extent, rank, " * ");
    if (rank > 1) members += ", " + (rank == 2 ? extents : "{" + extents + "}");
    return "(" + translator_.accessor(names[static_cast<std::size_t>(rank - 1)], element) + "){" + members + "}";
  }

  static std::string join(const std::string& array, int count, const char* separator) {
    std::string joined;
    for (int index = 0; index < count; ++index)
      joined += (index == 0 ? "" : separator) + array + "[" + to_string(index) + "]";
    return joined;
  }

  std::string call(const FunctionInfo& function, const std::vector<std::string>& values) {
    if (function.kind == FunctionKind::Identity) return values[0];
    if (function.kind == FunctionKind::Portable) {
      std::string list;
      for (const std::string& value : values) list += (list.empty() ? "" : ", ") + value;
      return translator_.name_of(*function.definition) + "(" + list + ")";
    }
    const std::string cast = function.operand.portable() ? "(" + translator_.name_of(function.operand) + ")" : "";
    const std::string a = cast + values[0];
    const std::string b = cast + values[1];
    switch (function.kind) {
    case FunctionKind::Plus: return cast + "(" + a + " + " + b + ")";
    case FunctionKind::Multiplies: return cast + "(" + a + " * " + b + ")";
    case FunctionKind::Minimum: return b + " < " + a + " ? " + b + " : " + a;
    default: return a + " < " + b + " ? " + b + " : " + a;
    }
  }

  Translator translator_;
  std::string types_, parameters_, arguments_, functions_;
};

bool has_regions(const Recipe& recipe) {
  return std::ranges::count(recipe.arguments, ArgumentKind::Region, &ArgumentType::kind) > 0;
}

std::string tuning_macros(const Recipe& recipe, const KernelShape& shape) {
  const std::size_t lanes = std::max<std::size_t>(std::bit_floor(cpu::lane_bytes / recipe.result.bytes), 1);
  return define("AST_WIDTH", shape.width) + define("AST_RANK", recipe.rank) +
         define("AST_HAS_REGIONS", shape.has_regions ? 1 : 0) + define("AST_THREADS", shape.threads) +
         define("AST_BATCH", shape.batch) + define("AST_LOADS", fold_loads) + define("AST_LANES", lanes) +
         define("AST_BLOCK", cpu_block);
}

} // namespace

KernelShape kernel_shape(const Recipe& recipe, const Grid& grid, bool for_gpu, const gpu::Variant& variant,
                         std::size_t most_threads) {
  KernelShape shape{for_gpu, has_regions(recipe), 1, 1, 1};
  if (!for_gpu) return shape;
  const std::size_t bytes = recipe.result.bytes;
  const bool is_map = recipe.pattern == Pattern::Map;
  shape.threads =
      std::min<std::size_t>(is_map ? variant.threads : gpu::fold_threads(bytes), std::bit_floor(most_threads));
  if (!is_map) {
    shape.batch = gpu::scan_run(bytes);
  } else if (shape.has_regions) {
    const bool is_wide = variant.wide && gpu::suits_wide_tile(grid, recipe.rank, bytes);
    const gpu::ThreadTile tile = is_wide ? gpu::wide_tile(bytes) : gpu::narrow_tile(bytes);
    shape.batch = static_cast<std::size_t>(tile.depth);
    shape.width = static_cast<std::size_t>(tile.width);
  } else if (variant.wide && bytes <= gpu::largest_batched_element) {
    shape.batch = map_batch;
  }
  return shape;
}

std::size_t words_for(std::size_t bytes) { return divide_up(bytes, sizeof(std::uint64_t)); }

std::size_t carry_words(const Recipe& recipe) {
  return recipe.pattern == Pattern::Scan ? words_for(recipe.result.bytes) : 1;
}

std::string assemble_source(const Recipe& recipe, const KernelShape& shape) {
  std::string source = tuning_macros(recipe, shape);
  for (const char* path : {"opencl/prelude.cl", "opencl/math.cl", "common/edge_rules.h", "opencl/grid.cl"})
    source += kernel_template(path);
  source += Glue(recipe).text();
  source += kernel_template("opencl/source.cl");
  const std::string folder = shape.for_gpu ? "opencl/gpu/" : "opencl/cpu/";
  if (recipe.pattern == Pattern::Map)
    source += kernel_template(folder + (shape.for_gpu && shape.has_regions ? "stencil.cl" : "map.cl"));
  else source += kernel_template(folder + "reduce.cl");
  if (recipe.pattern == Pattern::Scan) source += kernel_template(folder + "scan.cl");
  return source;
}

} // namespace asterism::detail::opencl
