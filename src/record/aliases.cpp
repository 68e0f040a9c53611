#include "src/record/aliases.hpp"

#include "src/memory/shape.hpp"
#include "src/record/reach.hpp"

namespace asterism::detail {
namespace {

// Both have the call's shape.
bool are_the_same(const Argument& a, const Argument& b) {
  const auto strides = [](const Argument& each) {
    return each.strides[0] != 0 ? each.strides : strides_of(each.shape);
  };
  return a.first == b.first && (a.shape.rank == 1 ? a.step == b.step : strides(a) == strides(b));
}

bool needs_a_copy(const Call& call, const Geometry& geometry, std::size_t index, const Argument& output) {
  const Argument& argument = call.arguments[index];
  const ArgumentType& type = call.recipe->arguments[index];
  if (argument.storage != output.storage) return false;
  if (call.recipe->pattern != Pattern::Map && call.recipe->pattern != Pattern::Scan) return true;
  if (type.kind == ArgumentKind::Scalar) return geometry.shape.size() != 1;
  if (!is_element_wise(type)) return true;
  return (type.kind == ArgumentKind::Region || !are_the_same(argument, output)) && !are_apart(argument, output);
}

void replace_by_copy(Argument& argument, std::vector<PendingCopy>& copies) {
  auto copy = std::ranges::find(copies, argument.storage, &PendingCopy::from);
  if (copy == copies.end()) {
    const std::size_t elements = argument.storage->elements();
    copy = copies.insert(copy, {Scratch(argument.storage, elements, argument.storage->rows()), argument.storage,
                                argument.shape.size() == elements ? argument.shape : Shape{1, {elements}}});
  }
  argument.storage = copy->to.storage();
}

} // namespace

std::vector<PendingCopy> separate_from_outputs(Call& call, const Geometry& geometry) {
  const std::vector<ArgumentType>& types = call.recipe->arguments;
  std::vector<PendingCopy> copies;
  for (std::size_t written = 0; written < types.size(); ++written) {
    const Argument& output = call.arguments[written];
    if (!types[written].written || !output.storage) continue;
    for (std::size_t index = 0; index < types.size(); ++index) {
      Argument& argument = call.arguments[index];
      if (!types[index].written && needs_a_copy(call, geometry, index, output)) replace_by_copy(argument, copies);
      const bool may_repeat = types[index].kind == ArgumentKind::Shared;
      if (types[index].written && !may_repeat && index > written && argument.storage == output.storage &&
          !are_apart(argument, output))
        refuse(call, argument_label(call, written) + " and " + argument_label(call, index) +
                         " overlap, and both are written");
    }
  }
  return copies;
}

} // namespace asterism::detail
