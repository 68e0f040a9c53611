#include "src/record/check.hpp"

#include "src/memory/shape.hpp"
#include "src/memory/storage.hpp"
#include "src/record/layouts.hpp"

#include <asterism/error.hpp>

namespace asterism::detail {
namespace {

using Kind = ArgumentKind;

// Of an argument that follows one axis.
std::size_t length_of(const ArgumentType& type, const Argument& argument) {
  return type.kind == Kind::Offsets ? argument.rows->rows() : argument.shape.extent[type.kind == Kind::Cols ? 1 : 0];
}

struct Reference {
  Shape shape;
  std::size_t index; // of the argument that gives it
};

Reference reference_among(std::span<const ArgumentType> types, std::span<const Argument> arguments) {
  const auto first_that = [&](const auto& holds) {
    return static_cast<std::size_t>(std::ranges::find_if(types, holds) - types.begin());
  };
  const auto side = [&](int axis) {
    return first_that([&](const ArgumentType& type) { return type.along == axis && followed_axis(type, 2) == axis; });
  };
  const auto length = [&](std::size_t index) { return length_of(types[index], arguments[index]); };
  if (side(0) < types.size() && side(1) < types.size()) return {{2, {length(side(0)), length(side(1))}}, types.size()};
  if (const std::size_t index = first_that(is_element_wise); index < types.size())
    return {arguments[index].shape, index};
  const std::size_t index = first_that([](const ArgumentType& type) { return followed_axis(type, 1) != all_axes; });
  return {{1, {length(index)}}, index};
}

Reference reference_of(const Call& call) {
  const Recipe& recipe = *call.recipe;
  if (recipe.pattern == Pattern::Custom) return {{1, {1}}, 0};
  if (recipe.pattern != Pattern::Reduce && recipe.pattern != Pattern::Lines) return {call.arguments[0].shape, 0};
  const Reference input = reference_among(std::span(recipe.arguments).subspan(recipe.outputs),
                                          std::span(call.arguments).subspan(recipe.outputs));
  return {input.shape, input.index + recipe.outputs};
}

void check_entries(const Call& call, std::size_t index, const RowTable& rows) {
  ArgumentType type = call.recipe->arguments[index];
  type.per_entry = false;
  if (is_element_wise(type) && call.arguments[index].shape != Shape{1, {rows.entries()}})
    refuse(call, "an argument has shape " + to_string(call.arguments[index].shape) + ", but the sparse matrix has " +
                     std::to_string(rows.entries()) + " entries");
}

void check_shape(const Call& call, std::size_t index, const Reference& reference) {
  const ArgumentType& type = call.recipe->arguments[index];
  const Argument& argument = call.arguments[index];
  const auto refuse_shape = [&](const std::string& detail) {
    const std::string other =
        reference.index < call.arguments.size() ? argument_label(call, reference.index) : "the matrix of pairs";
    const std::string own =
        argument.rows ? std::to_string(argument.rows->rows()) + " rows" : "shape " + to_string(argument.shape);
    refuse(call, argument_label(call, index) + " has " + own + ", but " + other + " has shape " +
                     to_string(reference.shape) + detail);
  };
  if (type.kind == Kind::Scalar && !argument.storage)
    refuse(call, argument_label(call, index) + " is a Scalar that has been moved from");
  if (is_element_wise(type) && argument.shape != reference.shape) refuse_shape("");
  const int axis = followed_axis(type, reference.shape.rank);
  if (axis == all_axes || length_of(type, argument) == reference.shape.extent[static_cast<std::size_t>(axis)]) return;
  if (type.along != all_axes)
    refuse_shape(axis == 0 ? ": it needs one element for each row" : ": it needs one element for each column");
  refuse_shape(type.kind != Kind::Cols ? ": rows() needs the same first extent"
                                       : ": cols() needs the same last extent");
}

} // namespace

void refuse(const char* skeleton, const CallOptions& options, const std::string& why) {
  throw Error(skeleton + (options.name.empty() || options.name == skeleton ? "" : " \"" + options.name + "\"") + ": " +
              why);
}

int followed_axis(const ArgumentType& type, int rank_of_call) {
  switch (type.kind) {
  case Kind::Element:
  case Kind::Strided:
  case Kind::Index: return type.along;
  case Kind::Offsets:
  case Kind::Rows: return type.along != all_axes ? type.along : 0;
  case Kind::Cols: return type.along != all_axes ? type.along : rank_of_call - 1;
  default: return all_axes;
  }
}

std::string argument_label(const Call& call, std::size_t index) {
  const Recipe& recipe = *call.recipe;
  if (index < recipe.outputs) return recipe.outputs == 1 ? "the output" : "output " + std::to_string(index + 1);
  const ArgumentType& own = recipe.arguments[index];
  if (own.kind == Kind::Kept) return "the output";
  if (own.along != all_axes && own.kind != Kind::Region)
    return own.along == 0 ? "the vertical side" : "the horizontal side";
  std::size_t number = std::min<std::size_t>(recipe.outputs, 1);
  bool is_nested = false;
  for (std::size_t entry = recipe.outputs, owed = 0; entry <= index; owed += recipe.arguments[entry++].operands) {
    is_nested = owed > 0;
    if (is_nested) --owed;
    else if (recipe.arguments[entry].kind != Kind::Kept) ++number;
  }
  return (is_nested ? "an input of the lazy argument " : "argument ") + std::to_string(number);
}

Shape shape_without_output(std::span<const ArgumentType> types, std::span<const Argument> arguments) {
  return reference_among(types, arguments).shape;
}

void check_inputs(const char* skeleton, const CallOptions& options, std::vector<ArgumentType> types,
                  ArgumentList arguments) {
  const int rank = shape_without_output(types, arguments).rank;
  const Recipe recipe{Pattern::Reduce, rank, {}, {}, {}, std::move(types), 0, false, false, nullptr};
  Call call{skeleton, &recipe, nullptr, options, std::move(arguments), false};
  check_call(call);
}

void narrow_to_share(const Call& call, Geometry& geometry) {
  if (!call.share) return;
  geometry.places.first = call.share->first;
  geometry.shape = {1, {call.share->last - call.share->first}};
}

Geometry check_call(Call& call) {
  const Recipe& recipe = *call.recipe;
  const bool folds_lines = recipe.pattern == Pattern::Lines;
  const Reference reference = reference_of(call);
  Geometry geometry{folds_lines ? call.arguments[0].shape : reference.shape, reference.shape};
  Grid& grid = geometry.grid;
  std::ranges::copy(reference.shape.extent, grid.extent);
  // A scan sees any container as a vector.
  if (recipe.pattern == Pattern::Scan && recipe.rank == 1) grid.extent[0] = reference.shape.size();
  grid.line_length = call.line_length;
  grid.interleaved_lines = recipe.walk == Walk::Cols ? grid.extent[recipe.rank - 1] : 1;
  grid.is_reproducible = call.options.reproducible ? 1 : 0;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    // The header has checked the outputs of a fold.
    if (!folds_lines || index >= recipe.outputs) check_shape(call, index, reference);
    lay_out(call, index, geometry);
    const Argument& argument = call.arguments[index];
    if (recipe.arguments[index].written && argument.storage && argument.storage->host().is_read_only())
      refuse(call, "it would write to a container that wraps const memory");
    if (argument.rows && !geometry.places.rows) geometry.places.rows = argument.rows;
    if (recipe.pattern == Pattern::Segments && recipe.arguments[index].per_entry)
      check_entries(call, index, *geometry.places.rows);
  }
  // Kernels for other shapes need whole rows or planes.
  if (recipe.rank > 1 || folds_lines || recipe.pattern == Pattern::Scan || geometry.has_regions)
    geometry.places.rows.reset();
  if (geometry.places.rows) geometry.shape = {1, {geometry.places.rows->work()}};
  narrow_to_share(call, geometry);
  try {
    checked_size(reference.shape, 1);
  } catch (const Error& error) {
    refuse(call, error.what());
  }
  return geometry;
}

} // namespace asterism::detail
