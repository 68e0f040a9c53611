#include "src/calls/check.hpp"

#include "src/memory/shape.hpp"

#include <asterism/codelets/common/readers.hpp>
#include <asterism/error.hpp>

#include <algorithm>
#include <climits>

namespace asterism::detail {
namespace {

bool is_element_wise(ArgumentKind kind) {
  return kind == ArgumentKind::Element || kind == ArgumentKind::Index || kind == ArgumentKind::Region;
}

struct Reference {
  Shape shape;
  std::string label;
};

Reference reference_shape(const Call& call) {
  if (has_output(call)) return {call.output.shape, "the output"};
  const auto& types = call.recipe->arguments;
  auto first = std::ranges::find_if(types, is_element_wise, &ArgumentType::kind);
  if (first == types.end()) first = std::ranges::find(types, ArgumentKind::Rows, &ArgumentType::kind);
  const auto index = static_cast<std::size_t>(first - types.begin());
  const Shape& shape = call.arguments[index].shape;
  return {first->kind == ArgumentKind::Rows ? Shape{1, {shape.extent[0]}} : shape, argument_label(call, index)};
}

void lay_out_region(Call& call, std::size_t index, Geometry& geometry) {
  Argument& argument = call.arguments[index];
  const StencilOptions& options = argument.stencil;
  const int along = call.recipe->arguments[index].along;
  const int axes = along == all_axes ? argument.shape.rank : 1;
  const auto refuse_region = [&](const std::string& why) {
    refuse(call, "the region of " + argument_label(call, index) + " (shape " + to_string(argument.shape) + ") " + why);
  };
  const auto has_axes = [&] { return "has " + std::to_string(axes) + (axes == 1 ? " axis" : " axes"); };
  if (options.radii != axes)
    refuse_region(has_axes() + ", but .radius() gave " + std::to_string(options.radii) + " radii");
  if (options.edges != 1 && options.edges != axes)
    refuse_region(has_axes() + ", but .edge() gave " + std::to_string(options.edges) + " modes");
  for (std::size_t given = 0; given < static_cast<std::size_t>(axes); ++given) {
    const long long radius = options.radius[given];
    const Edge edge = options.edge[options.edges == 1 ? 0 : given];
    if (radius < 0 || radius >= INT_MAX)
      refuse_region("has radius " + std::to_string(radius) + ", but a radius is from 0 to " +
                    std::to_string(INT_MAX - 1));
    if (edge == Edge::None && !has_output(call))
      refuse_region("has Edge::None, which needs an output to leave unwritten");
    const std::size_t axis = along == all_axes ? given : static_cast<std::size_t>(along);
    argument.layout.radius[axis] = static_cast<int>(radius);
    argument.layout.edge[axis] = static_cast<int>(edge);
    Grid& grid = geometry.grid;
    grid.margin[axis] = std::max(grid.margin[axis], static_cast<std::size_t>(radius));
    if (edge == Edge::None && radius > 0) {
      grid.skipped[axis] = std::max(grid.skipped[axis], static_cast<std::size_t>(radius));
      geometry.skips_border = true;
    }
  }
  geometry.has_regions = true;
}

} // namespace

void refuse(const char* skeleton, const CallOptions& options, const std::string& why) {
  throw Error(skeleton + (options.name.empty() ? "" : " \"" + options.name + "\"") + ": " + why);
}

std::string argument_label(const Call& call, std::size_t index) {
  return "argument " + std::to_string(index + (has_output(call) ? 2 : 1));
}

Geometry check_call(Call& call) {
  const Reference reference = reference_shape(call);
  Geometry geometry{reference.shape};
  std::ranges::copy(reference.shape.extent, geometry.grid.extent);
  // A scan sees any container as a vector.
  if (call.recipe->pattern == Pattern::Scan) geometry.grid.extent[0] = reference.shape.size();
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    Argument& argument = call.arguments[index];
    const ArgumentKind kind = call.recipe->arguments[index].kind;
    const auto refuse_shape = [&](const char* detail) {
      refuse(call, argument_label(call, index) + " has shape " + to_string(argument.shape) + ", but " +
                       reference.label + " has shape " + to_string(reference.shape) + detail);
    };
    if (is_element_wise(kind) && argument.shape != reference.shape) refuse_shape("");
    if (kind == ArgumentKind::Rows && argument.shape.extent[0] != reference.shape.extent[0])
      refuse_shape(": rows() needs the same first extent");
    std::ranges::copy(argument.shape.extent, argument.layout.extent);
    if (kind == ArgumentKind::Region) lay_out_region(call, index, geometry);
  }
  try {
    checked_size(reference.shape, 1);
  } catch (const Error& error) {
    refuse(call, error.what());
  }
  return geometry;
}

} // namespace asterism::detail
